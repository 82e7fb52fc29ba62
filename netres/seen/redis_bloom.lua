-- A growing Bloom filter on plain bitmaps; redis_bloom.py lists the keys.
-- KEYS[1]: the meta hash. ARGV: add | contains | clear, capacity, error rate, 16-byte digests.
-- Returns a character a digest: 1 for "maybe", 0 for "no".
local meta, verb, digests = KEYS[1], ARGV[1], ARGV[4]
local prefix = string.sub(meta, 1, -5)
local SHARD_BITS = 32000000
local LN2 = math.log(2)

-- The first writer's sizes hold for everyone.
local stored = redis.call('HMGET', meta, 'capacity', 'error_rate', 'layers', 'count')
local capacity_text, rate_text = stored[1] or ARGV[2], stored[2] or ARGV[3]
local capacity, rate = tonumber(capacity_text), tonumber(rate_text)
local count = tonumber(stored[4]) or 0

local layers = {}
local function grow()
  -- The first layer may spend 92% of the error rate, and all later ones the rest between them.
  local scale = 2 ^ #layers
  local share = #layers == 0 and 0.92 or 0.08 / scale
  local bits_each = math.ceil(-math.log(rate * share) / LN2 ^ 2)
  local bits = math.max(1024, capacity * scale * bits_each)
  local shards = math.ceil(bits / SHARD_BITS)
  layers[#layers + 1] = {
    prefix = prefix .. #layers .. ':',
    capacity = capacity * scale,
    shards = shards,
    bits = math.ceil(bits / shards),
    hashes = math.max(1, math.floor(bits_each * LN2 + 0.5)),
    keys = {},
  }
end
for _ = 1, tonumber(stored[3]) or 1 do grow() end

if verb == 'clear' then
  for _, layer in ipairs(layers) do
    for shard = 0, layer.shards - 1 do redis.call('UNLINK', layer.prefix .. shard) end
  end
  redis.call('DEL', meta)
  return ''
end

-- All of a digest's bits in one layer are in one shard, so one BITFIELD reads or sets them.
local function probe(layer, set, a, b, c, d)
  local shard = d % layer.shards
  local key = layer.keys[shard]
  if not key then
    key = layer.prefix .. shard
    layer.keys[shard] = key
  end
  if set and not layer.keys[key] then
    layer.keys[key] = true
    -- Made at full size: a string that grows takes up to twice its length.
    if redis.call('EXISTS', key) == 0 then redis.call('SETBIT', key, layer.bits - 1, 0) end
  end
  local args, n = {}, 0
  for i = 1, layer.hashes do
    args[n + 1], args[n + 2] = set and 'SET' or 'GET', 'u1'
    args[n + 3] = string.format('%d', (a + i * b + i * i * c) % layer.bits)
    n = n + 3
    if set then
      n = n + 1
      args[n] = '1'
    end
  end
  local before = redis.call('BITFIELD', key, unpack(args))
  for i = 1, layer.hashes do
    if before[i] == 0 then return false end
  end
  return true
end

local adding, answers = verb == 'add', {}
for at = 1, #digests, 16 do
  local a, b, c, d = struct.unpack('<I4I4I4I4', digests, at)
  local maybe = false
  for i = 1, #layers do
    maybe = probe(layers[i], adding and i == #layers, a, b, c, d)
    if maybe then break end
  end
  if adding and not maybe then
    count = count + 1
    if count >= layers[#layers].capacity then
      grow()
      count = 0
    end
  end
  answers[#answers + 1] = maybe and '1' or '0'
end
if adding then
  redis.call('HSET', meta, 'capacity', capacity_text, 'error_rate', rate_text,
    'layers', #layers, 'count', count)
end
return table.concat(answers)
