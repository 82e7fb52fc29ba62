-- The hosts' clocks and turns, shared by all crawls. The rules are those of host.py.
-- This file, queue.lua, leases.lua and verbs.lua run as one script, in that order.

local root, crawl, me, lease_seconds, default_pace, paces = unpack(cjson.decode(ARGV[1]))
local call = redis.call
local time = call('TIME')
local now = time[1] + time[2] / 1e6

local POLL = 0.1 -- nobody tells this crawl when another one's turn ends
local CLAIM_GRACE = 0.5 -- a crawl that comes later than this loses its place in a host's line
local IDLE = 86400
local FOREVER = 1e9
local NEVER = math.huge
local TROUBLED = root .. 'troubled'

local function crawl_key(of, name)
  return root .. 'crawl:' .. of .. ':' .. name
end

local deadlines = {}
local function is_alive(of, worker)
  local name = of .. ':' .. worker
  if not deadlines[name] then
    deadlines[name] = tonumber(call('ZSCORE', crawl_key(of, 'workers'), worker)) or 0
  end
  return deadlines[name] > now
end

-- Each host is read once a call, and written once, by save_hosts().
local hosts = {}
local function load_host(name)
  local host = hosts[name]
  if host then return host end
  local pace = paces[name] or default_pace
  local packed = call('GET', root .. 'host:' .. name)
  local s = packed and cmsgpack.unpack(packed) or {0, 0, 0, 0, 0, 0, crawl, {}, {}}
  host = {
    name = name, delay = pace[1], concurrency = pace[2],
    sent_at = s[1], rest_until = s[2], failures = s[3], failing_since = s[4], back_off = s[5],
    crawl_delay = s[6],
    served = s[7], -- the crawl that had the last turn
    turns = s[8], -- {crawl, worker, id, sent}
    claims = s[9], -- {crawl, until, its limit of turns}: the crawls in line
    slow = s[10] or false,
  }
  for i = #host.turns, 1, -1 do
    local turn = host.turns[i]
    if (turn[1] ~= crawl or turn[2] ~= me) and not is_alive(turn[1], turn[2]) then
      -- Its request may have left just before the worker died.
      if not turn[4] then host.sent_at = now end
      table.remove(host.turns, i)
      host.changed = true
    end
  end
  for i = #host.claims, 1, -1 do
    if host.claims[i][2] < now then table.remove(host.claims, i) end
  end
  hosts[name] = host
  return host
end

local function gap(host)
  return math.max(host.delay, host.crawl_delay)
end

local function is_troubled(host)
  return host.failures > 0 or host.rest_until > now
end

local function save_hosts()
  for name, h in pairs(hosts) do
    if h.changed then
      local ttl = math.ceil(IDLE + math.min(math.max(h.rest_until - now, gap(h)), FOREVER))
      call('SET', root .. 'host:' .. name, cmsgpack.pack({
        h.sent_at, h.rest_until, h.failures, h.failing_since, h.back_off, h.crawl_delay,
        h.served, h.turns, h.claims, h.slow,
      }), 'EX', ttl)
      if is_troubled(h) then
        call('ZADD', TROUBLED, h.rest_until, name)
        call('ZREMRANGEBYSCORE', TROUBLED, '-inf', now - IDLE)
        if call('TTL', TROUBLED) < ttl then call('EXPIRE', TROUBLED, ttl) end
      end
    end
  end
end

local function find_turn(host, worker, id)
  for i, turn in ipairs(host.turns) do
    if turn[3] == id and turn[2] == worker and turn[1] == crawl then return turn, i end
  end
end

local function find_claim(host)
  for i, claim in ipairs(host.claims) do
    if claim[1] == crawl then return i end
  end
end

local function open_turn(host, id)
  if not find_turn(host, me, id) then table.insert(host.turns, {crawl, me, id, false}) end
  local place = find_claim(host)
  if place then table.remove(host.claims, place) end
  host.served, host.changed = crawl, true
end

local function close_turn(host, worker, id)
  local turn, i = find_turn(host, worker, id)
  if turn then
    table.remove(host.turns, i)
    host.changed = true
  end
end

local function rest(host, seconds)
  host.rest_until = math.max(host.rest_until, now + math.min(seconds, FOREVER))
  host.changed = true
end

local function end_failures(host)
  host.failures, host.failing_since, host.back_off, host.changed = 0, 0, 0, true
end

local function report(host, id, event, seconds, crawl_delay, slow)
  local turn = find_turn(host, me, id)
  if event == 'sent' or (event ~= 'unused' and not (turn and turn[4])) then host.sent_at = now end
  if event ~= 'sent' then
    close_turn(host, me, id)
  elseif turn then
    turn[4] = true
  end
  if event == 'ok' then
    end_failures(host)
  elseif event == 'failed' then
    if host.failures == 0 then host.failing_since = now end
    host.failures = host.failures + 1
    if seconds <= 0 and host.rest_until <= now then
      host.back_off = math.min(math.max(1, 2 * host.back_off), LONGEST_BACK_OFF)
      seconds = host.back_off
    end
  end
  if seconds > 0 then rest(host, seconds) end
  if slow ~= cjson.null then host.slow = slow end
  if crawl_delay ~= cjson.null then
    if crawl_delay > host.crawl_delay then host.sent_at = now end
    host.crawl_delay = math.min(crawl_delay, FOREVER)
  end
  host.changed = true
end

-- When this crawl, which has URLs for the host, should look at it again: `now` if it may have a
-- turn, NEVER if the end of one of its own turns will tell. It takes a place in line if it must
-- wait behind another crawl, which could otherwise follow each of its turns with the next.
local function next_turn(host)
  local spaced = gap(host) > 0
  local limit = host.failures > 0 and 1 or host.concurrency
  local own, blocked_by_own, blocked = 0, false, false
  for _, turn in ipairs(host.turns) do
    if turn[1] == crawl then own = own + 1 end
    if spaced and not turn[4] then
      if turn[1] == crawl then blocked_by_own = true else blocked = true end
    end
  end
  if blocked_by_own or own >= limit then return NEVER end

  local place = find_claim(host)
  local ahead = place and place - 1 or #host.claims
  -- Those behind keep to the strictest limit ahead, or a gentler crawl would never find room.
  -- With a gap, the limit is one: a request from behind would start the gap again.
  local room = limit
  for i = 1, ahead do room = math.min(room, spaced and 1 or host.claims[i][3]) end
  blocked = blocked or #host.turns + ahead >= room
  local due = math.max(host.rest_until, spaced and host.sent_at + gap(host) or 0,
    blocked and now + POLL or now)
  if due > now and (blocked or place or host.served ~= crawl) then
    host.claims[place or #host.claims + 1] = {crawl, due + CLAIM_GRACE, spaced and 1 or limit}
    host.changed = true
  end
  return due
end
