-- ARGV is `peek MOST` or `remove ENTRY...`. Answers nil if the key is of a type that holds no seeds.

local key = KEYS[1]
local kind = redis.call('TYPE', key).ok
if kind == 'none' then return {} end
if kind ~= 'list' and kind ~= 'set' and kind ~= 'zset' then return nil end

if ARGV[1] == 'peek' then
  if kind == 'set' then return redis.call('SRANDMEMBER', key, ARGV[2]) end
  return redis.call(kind == 'list' and 'LRANGE' or 'ZREVRANGE', key, 0, ARGV[2] - 1)
end

for i = 2, #ARGV do
  if kind == 'list' then
    redis.call('LREM', key, 1, ARGV[i])
  else
    redis.call(kind == 'set' and 'SREM' or 'ZREM', key, ARGV[i])
  end
end
return {}
