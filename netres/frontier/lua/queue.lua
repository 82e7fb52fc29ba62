-- One crawl's queue. A host with queued ids is in exactly one of READY, SLOW and TIMERS.

local READY, TIMERS = crawl_key(crawl, 'ready'), crawl_key(crawl, 'timers')
local SLOW = crawl_key(crawl, 'slow')
local WAITING, ENTRIES = crawl_key(crawl, 'waiting'), crawl_key(crawl, 'entries')
local LOSSES, QUEUE = crawl_key(crawl, 'losses'), crawl_key(crawl, 'queue:')

local SUSPECT = MAX_PRIORITY + 1
local ID_SPAN = 2 ^ 40
local BATCH = 1000 -- hosts or entries that one call moves, so that no call holds Redis for long

-- Lowest first. At most 52 bits, which a score holds exactly.
local function rank_of(priority, id)
  return id - priority * ID_SPAN
end

local function priority_of(rank)
  return 0 - math.floor(rank / ID_SPAN)
end

local function first(key)
  local found = call('ZRANGE', key, 0, 0, 'WITHSCORES')
  return found[1], found[2] and (tonumber(found[2]) or NEVER)
end

local function read(key, field)
  local packed = call('HGET', key, field)
  if packed then return cmsgpack.unpack(packed) end
end

local function write(key, field, ...)
  call('HSET', key, field, cmsgpack.pack(...))
end

-- Leases that the id lost in company, and alone.
local any_losses = call('EXISTS', LOSSES) == 1
local function losses_of(id)
  if not any_losses then return 0, 0 end
  local company, deaths = read(LOSSES, id)
  return company or 0, deaths or 0
end

local function set_losses(id, company, deaths)
  if company > 0 then
    write(LOSSES, id, company, deaths)
    any_losses = true
  elseif any_losses then
    call('HDEL', LOSSES, id)
  end
end

-- Hosts whose queue or clock has changed since they were last filed.
local touched = {}

local any_slow = call('EXISTS', SLOW) == 1
local function file_host(name)
  local _, rank = first(QUEUE .. name)
  local due = rank and next_turn(load_host(name))
  local slow = due == now and load_host(name).slow and priority_of(rank) ~= SUSPECT
  if due == now and not slow then call('ZADD', READY, rank, name) else call('ZREM', READY, name) end
  if slow then
    call('ZADD', SLOW, rank_of(priority_of(rank), math.floor(load_host(name).sent_at * 100)), name)
    any_slow = true
  elseif any_slow then
    call('ZREM', SLOW, name)
  end
  if due and due > now then
    call('ZADD', TIMERS, due == NEVER and '+inf' or due, name)
  else
    call('ZREM', TIMERS, name)
  end
end

local function file_touched()
  for name in pairs(touched) do file_host(name) end
  touched = {}
end

local function enqueue(id, name, priority)
  priority = math.max(-MAX_PRIORITY, math.min(priority, MAX_PRIORITY))
  if losses_of(id) >= DEATHS_IN_COMPANY then priority = SUSPECT end
  call('ZADD', QUEUE .. name, 'LT', rank_of(priority, id), id)
  touched[name] = true -- even if the id was there: Redis may have lost the set that lists the host
end

local any_waiting = call('EXISTS', WAITING) == 1
local function add(id, name, priority, wait)
  local waiting = any_waiting and call('ZSCORE', WAITING, id) and read(ENTRIES, id)
  if waiting then
    if priority > waiting then write(ENTRIES, id, priority, name) end
  elseif wait > 0 and not call('ZSCORE', QUEUE .. name, id) then
    call('ZADD', WAITING, now + math.min(wait, FOREVER), id)
    write(ENTRIES, id, priority, name)
    any_waiting = true
  else
    enqueue(id, name, priority)
  end
end

-- Takes an id out, wherever it waits. Returns its priority if it was there.
local function withdraw(id, name)
  local priority = read(ENTRIES, id)
  if priority then
    call('ZREM', WAITING, id)
    call('HDEL', ENTRIES, id)
    return priority
  end
  local rank = call('ZSCORE', QUEUE .. name, id)
  if not rank then return nil end
  call('ZREM', QUEUE .. name, id)
  touched[name] = true
  return priority_of(tonumber(rank))
end

local function due_in(key)
  return call('ZRANGEBYSCORE', key, '-inf', now, 'LIMIT', 0, BATCH)
end

local function wake_due()
  for _, id in ipairs(any_waiting and due_in(WAITING) or {}) do
    local priority, name = read(ENTRIES, id)
    call('ZREM', WAITING, id)
    call('HDEL', ENTRIES, id)
    if name then enqueue(tonumber(id), name, priority) end
  end
  for _, name in ipairs(due_in(TIMERS)) do touched[name] = true end
  file_touched()
end

local function next_wake()
  local _, host_due = first(TIMERS)
  local _, entry_due = first(WAITING)
  local due = math.min(host_due or NEVER, entry_due or NEVER)
  return due < NEVER and math.max(0, due - now) or cjson.null
end
