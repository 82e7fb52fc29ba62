-- The methods of Frontier. ARGV[2] is a JSON list: the verb, then its arguments.

local verbs = {}

local function renew()
  call('ZADD', WORKERS, now + lease_seconds, me)
end

function verbs.join(held, fetching)
  renew()
  mend_leases()
  local kept, open = {}, {}
  for _, one in ipairs(held) do kept[one[1]] = true end
  for _, id in ipairs(fetching) do open[id] = true end
  each_held(me, function(id, name)
    if not kept[id] then give_back(me, id, name, false) end
  end)
  for _, one in ipairs(held) do
    local id, name, _, _, alone, deaths = unpack(one)
    reclaim(id, name, alone, deaths)
    local host = load_host(name)
    if not open[id] then
      close_turn(host, me, id)
    elseif not find_turn(host, me, id) then
      open_turn(host, id)
    end
    touched[name] = true
  end
end

function verbs.exchange(turns, released, added, want, floor, fetching, want_slow, borrow)
  if not is_alive(crawl, me) then return false end
  renew()
  local dead = due_in(WORKERS)
  for _, worker in ipairs(dead) do dismiss(worker, true) end

  for _, turn in ipairs(turns) do
    report(load_host(turn[2]), turn[1], turn[3], turn[4], turn[5], turn[6])
    touched[turn[2]] = true
    if turn[1] < 0 and turn[3] ~= 'sent' then call('HDEL', HELD .. me, turn[1]) end
  end
  local finished = {}
  for _, id in ipairs(released) do
    local name = call('HGET', HELD .. me, id)
    if name and let_go(me, id, name) then finished[id] = true end
  end
  for _, entry in ipairs(added) do
    finished[entry[1]] = nil
    if call('HEXISTS', LEASES, entry[1]) == 0 then add(unpack(entry)) end
  end
  for id in pairs(finished) do set_losses(id, 0, 0) end
  local lent = {}
  for _, ask in ipairs(borrow) do lent[#lent + 1] = lend(unpack(ask)) end
  wake_due()

  local leases, drain, unfinished = {}, false, false
  if call('HEXISTS', ALONE, me) == 0 then
    leases, drain, unfinished = deal_a_share(want, want_slow, floor, fetching)
  end
  file_touched()
  local empty = call('EXISTS', READY, SLOW, TIMERS, WAITING, LEASES) == 0
  return {leases, unfinished and 0 or next_wake(), drain, empty, #dead > 0, lent}
end

function verbs.expire(workers)
  -- All are struck off first, so that no host is read while one of them still counts as alive.
  for _, worker in ipairs(workers) do call('ZREM', WORKERS, worker) end
  for _, worker in ipairs(workers) do dismiss(worker, true) end
end

function verbs.leave()
  dismiss(me, false)
end

function verbs.troubled_hosts(most)
  local found = {}
  while #found < most do
    local name = call('ZREVRANGE', TROUBLED, #found, #found)[1]
    if not name then break end
    local host = load_host(name)
    if is_troubled(host) then
      local resting = math.max(0, host.rest_until - now)
      found[#found + 1] = {name, #host.turns, resting, host.failures, host.crawl_delay}
    else
      call('ZREM', TROUBLED, name)
    end
  end
  return found
end

-- Drops one batch of hosts. Returns whether any are left.
function verbs.clear()
  for _, worker in ipairs(call('ZRANGE', WORKERS, 0, -1)) do
    each_held(worker, function(id, name) let_go(worker, id, name) end)
  end
  touched = {}
  call('UNLINK', WAITING, ENTRIES, LOSSES, LEASES, ALONE, SHARES)
  call('ZREMRANGEBYSCORE', WORKERS, '-inf', now)
  for _, key in ipairs({READY, SLOW, TIMERS}) do
    for _, name in ipairs(call('ZRANGE', key, 0, BATCH - 1)) do call('UNLINK', QUEUE .. name) end
    call('ZREMRANGEBYRANK', key, 0, BATCH - 1)
  end
  return call('EXISTS', READY, SLOW, TIMERS) > 0
end

local request = cjson.decode(ARGV[2])
local answer = verbs[request[1]](unpack(request, 2))
file_touched()
save_hosts()
return cjson.encode(answer or false)
