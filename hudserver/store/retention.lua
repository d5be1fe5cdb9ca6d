-- Clears a batch of expired rolls from one topic, and times the rest to go with the newest of them.
-- Gives 1 while there may be more to clear.
local topic, rolls = KEYS[1], KEYS[2]
local now, first_kept, seconds, holds_all = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4] == '1'
local function time_of(entry) return tonumber(string.sub(entry, 1, 10)) end

for _ = 1, 500 do
  local first = redis.call('LINDEX', topic, 0)
  if not first then return 0 end
  if tonumber(string.sub(first, 1, 16)) >= first_kept then
    local left = math.min(now, time_of(redis.call('LINDEX', topic, -1))) + seconds - now + 1
    redis.call('EXPIRE', topic, left)
    if holds_all then redis.call('EXPIRE', rolls, left) end
    return 0
  end
  redis.call('LPOP', topic)
  if holds_all then redis.call('HDEL', rolls, string.sub(first, 17)) end
end
return 1
