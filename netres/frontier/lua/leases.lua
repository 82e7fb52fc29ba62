-- Who holds what, and the dealing of new leases.

local WORKERS, LEASES = crawl_key(crawl, 'workers'), crawl_key(crawl, 'leases')
local ALONE, HELD = crawl_key(crawl, 'alone'), crawl_key(crawl, 'held:')
local SHARES, CAP = crawl_key(crawl, 'shares'), crawl_key(crawl, 'cap:')
local CAP_MS = 150 -- long enough for an idle worker to ask again

local function hold(id, name, priority)
  write(LEASES, id, me, priority, name)
  call('HSET', HELD .. me, id, name)
  if priority == SUSPECT then call('HSET', ALONE, me, id) end
end

-- Ends a worker's turn and its lease. Returns the lease's priority, unless it has passed on.
local function let_go(worker, id, name)
  close_turn(load_host(name), worker, id)
  touched[name] = true
  call('HDEL', HELD .. worker, id)
  local owner, priority = read(LEASES, id)
  if owner ~= worker then return nil end
  call('HDEL', LEASES, id)
  if priority == SUSPECT then call('HDEL', ALONE, worker) end
  return priority
end

local function each_held(worker, visit)
  local held = call('HGETALL', HELD .. worker)
  for i = 1, #held, 2 do visit(tonumber(held[i]), held[i + 1]) end
end

local function give_back(worker, id, name, died)
  local priority = let_go(worker, id, name)
  if not priority then return end
  if died then
    local company, deaths = losses_of(id)
    if priority == SUSPECT then deaths = deaths + 1 else company = company + 1 end
    set_losses(id, company, deaths)
  end
  enqueue(id, name, priority)
end

local function dismiss(worker, died)
  call('ZREM', WORKERS, worker)
  call('HDEL', SHARES, worker)
  each_held(worker, function(id, name) give_back(worker, id, name, died) end)
end

-- A lease is noted in LEASES, HELD and perhaps ALONE, and its worker in WORKERS. If Redis has lost
-- one of these keys, what the others still say would keep an id or this worker waiting for ever.
local function mend_leases()
  local leases = call('HGETALL', LEASES)
  for i = 1, #leases, 2 do
    local id, worker, _, name = tonumber(leases[i]), cmsgpack.unpack(leases[i + 1])
    name = name or call('HGET', HELD .. worker, id) -- netres 1.0 noted no host here
    if not name then
      call('HDEL', LEASES, id)
    elseif call('ZSCORE', WORKERS, worker) then
      call('HSET', HELD .. worker, id, name)
    else
      give_back(worker, id, name, false)
    end
  end
  local suspect = call('HGET', ALONE, me)
  if suspect and read(LEASES, suspect) ~= me then call('HDEL', ALONE, me) end
end

local function reclaim(id, name, alone, deaths)
  local owner = read(LEASES, id)
  if owner then
    -- Noted even if it is another's now, so that this worker's turn ends when the worker does.
    call('HSET', HELD .. me, id, name)
    return
  end
  local priority = withdraw(id, name)
  -- The worker lives, so the loss that was counted against this id was none.
  if alone then
    set_losses(id, DEATHS_IN_COMPANY, deaths)
  elseif priority then
    local company, others = losses_of(id)
    if others == 0 then set_losses(id, company - 1, 0) end
  end
  hold(id, name, alone and SUSPECT or math.min(priority or 0, MAX_PRIORITY))
end

local function lease(host, rank)
  local id, priority = rank % ID_SPAN, priority_of(rank)
  local _, deaths = losses_of(id)
  call('ZREM', QUEUE .. host.name, id)
  hold(id, host.name, priority)
  open_turn(host, id)
  local failing_for = host.failures > 0 and now - host.failing_since or 0
  return {id, host.name, gap(host), failing_for, priority == SUSPECT, deaths, host.slow}
end

-- A turn with no lease, if the host has room for it. It is held, so it ends with its worker.
local function lend(id, name, crawl_delay)
  local host = load_host(name)
  close_turn(host, me, id)
  host.crawl_delay = math.max(host.crawl_delay, math.min(crawl_delay, FOREVER))
  touched[name] = true
  if #host.turns >= (host.failures > 0 and 1 or host.concurrency) then return nil end
  for _, turn in ipairs(host.turns) do
    if gap(host) > 0 and not turn[4] then return nil end
  end
  open_turn(host, id)
  call('HSET', HELD .. me, id, name)
  return {id, math.max(0, host.rest_until - now, host.sent_at + gap(host) - now), gap(host)}
end

-- The next host to serve, its rank, and the set that it is in.
local function best_host(slow_too)
  local name, rank = first(READY)
  if slow_too and any_slow then
    local slow, its_rank = first(SLOW)
    if slow and (not name or priority_of(its_rank) >= priority_of(rank)) then
      return slow, its_rank, SLOW
    end
  end
  return name, rank, READY
end

-- A host that was served sits out until every host with as good a priority has been served too.
-- Returns the leases, whether to drain, and whether it gave up with hosts left to look at.
local function deal(want, want_slow, floor)
  local leases, sitting_out, stale = {}, nil, 0
  floor = math.min(floor, SUSPECT)
  while stale < BATCH do
    local name, rank, set = best_host(want_slow > 0)
    local priority = name and priority_of(rank)
    if sitting_out and (not name or priority < sitting_out) then
      file_touched()
      sitting_out = nil
    elseif not name or priority < floor or (#leases >= want and priority ~= SUSPECT) then
      break
    else
      local host = load_host(name)
      local _, head = first(QUEUE .. name)
      local filed = head == rank and (priority == SUSPECT or not host.slow)
      if set == SLOW then filed = head and priority_of(head) == priority and host.slow end
      if not filed or next_turn(host) > now then -- another crawl has used it meanwhile
        file_host(name)
        stale = stale + 1
      elseif priority == SUSPECT and call('EXISTS', HELD .. me) == 1 then
        return leases, true, false
      elseif #leases >= want then
        break
      else
        leases[#leases + 1] = lease(host, head)
        call('ZREM', set, name)
        if host.slow then want_slow = want_slow - 1 end
        touched[name] = true
        if priority == SUSPECT then break end
        local _, following = first(QUEUE .. name)
        if following and next_turn(host) == now then
          sitting_out = math.max(sitting_out or -SUSPECT, priority_of(following))
        end
      end
    end
  end
  return leases, false, stale >= BATCH
end

-- A worker ends a turn and takes the next in one call, so on a few hosts the first worker would
-- keep every turn. One that finds too little has the busiest leave it half of their difference.
local function deal_a_share(want, want_slow, floor, fetching)
  if want_slow == cjson.null then want_slow = want end
  if fetching == cjson.null or call('ZCARD', WORKERS) == 1 then
    return deal(want, want_slow, floor)
  end
  local cap = tonumber(call('GET', CAP .. me)) or NEVER
  want = math.max(0, math.min(want, cap - fetching))
  local leases, drain, unfinished = deal(want, want_slow, floor)
  local mine = fetching + #leases
  call('HSET', SHARES, me, mine)
  if #leases < want then
    local shares, busiest, most = call('HGETALL', SHARES), nil, mine + 1
    for i = 1, #shares, 2 do
      local turns = tonumber(shares[i + 1])
      if turns > most then busiest, most = shares[i], turns end
    end
    if busiest then call('SET', CAP .. busiest, math.ceil((most + mine) / 2), 'PX', CAP_MS) end
  end
  return leases, drain, unfinished
end
