-- The entries of one topic from sequence ARGV[1] up to, but without, ARGV[2]: how many there are,
-- then the newest ARGV[3] of them, oldest first. With an ARGV[4], the oldest in place of the newest.
local topic = KEYS[1]
local length = redis.call('LLEN', topic)

local function sequence_at(position) return tonumber(string.sub(redis.call('LINDEX', topic, position), 1, 16)) end

local function first_from(sequence)
  if length == 0 or sequence_at(0) >= sequence then return 0 end
  if sequence_at(-1) < sequence then return length end
  local low, high = 1, length - 1
  while low < high do
    local middle = math.floor((low + high) / 2)
    if sequence_at(middle) < sequence then low = middle + 1 else high = middle end
  end
  return low
end

local first, past = first_from(tonumber(ARGV[1])), first_from(tonumber(ARGV[2]))
local size = tonumber(ARGV[3])
local start = ARGV[4] and first or math.max(first, past - size)
local stop = math.min(past, start + size)
if start >= stop then return {math.max(0, past - first), {}} end
return {past - first, redis.call('LRANGE', topic, start, stop - 1)}
