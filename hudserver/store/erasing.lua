-- Replaces one stored thing, only if it is still as it was read: what has expired or been taken stays gone.
local shape, old, new = ARGV[1], ARGV[2], ARGV[3]
if shape == 'event' then
  if redis.call('HGET', KEYS[1], ARGV[4]) == old then redis.call('HSET', KEYS[1], ARGV[4], new) end
elseif shape == 'reply' then
  if redis.call('GET', KEYS[1]) == old then redis.call('SET', KEYS[1], new, 'KEEPTTL') end
elseif shape == 'message' then
  if new ~= '' then redis.call('LINSERT', KEYS[1], 'BEFORE', old, new) end
  redis.call('LREM', KEYS[1], 1, old)
end
return 0
