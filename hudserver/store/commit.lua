-- One action's commit. Redis does not roll a script back, so every check comes before the first write.
-- KEYS and ARGV are each read in order; transaction.py writes them in the same order.
local call = redis.call
local keys_read, args_read = 0, 0
local function key() keys_read = keys_read + 1; return KEYS[keys_read] end
local function arg() args_read = args_read + 1; return ARGV[args_read] end
local function number() return tonumber(arg()) end

local REPLY_SECONDS, RATE_WINDOW_SECONDS, INBOX_LENGTH, INBOX_SECONDS = 960, 20, 200, 30 * 86400
local MOST_JOURNALLED = 1000000

-- Nearly always absent. It is a string during a restore, and a list, the journal, during a backup.
local watch = key()
local watched = call('TYPE', watch).ok
if watched == 'string' then return {'restoring'} end

-- Tells the backups what to read again. One that has fallen too far behind loses its journal, and fails.
local function journal(entry)
  if watched == 'list' and call('RPUSHX', watch, entry) > MOST_JOURNALLED then call('UNLINK', watch) end
end

-- Staff and players each have at least INBOX_LENGTH places in an inbox, so that neither pushes the other out.
-- A player's message is known by its field "sender". No text can pass for that, since JSON escapes quotation marks.
local function sender_of(message) return string.match(message, '"sender":"([^"]+)"') end

local function post(inbox, message)
  local length = call('RPUSH', inbox, message)
  call('EXPIRE', inbox, INBOX_SECONDS)
  if length <= INBOX_LENGTH then return end
  if not sender_of(message) then
    -- One award can reach thousands of full inboxes, so this reads only as far as the oldest from staff.
    if length <= 2 * INBOX_LENGTH then return end
    for position = 0, INBOX_LENGTH do
      local oldest = call('LINDEX', inbox, position)
      if not sender_of(oldest) then return call('LREM', inbox, 1, oldest) end
    end
    return
  end
  -- Whoever has sent the most loses their oldest, so that a flood does not push out a friend's message either.
  local counts, oldest, total, loudest = {}, {}, 0, nil
  for _, each in ipairs(call('LRANGE', inbox, 0, -1)) do
    local sender = sender_of(each)
    if sender then
      counts[sender], oldest[sender], total = (counts[sender] or 0) + 1, oldest[sender] or each, total + 1
      if not loudest or counts[sender] > counts[loudest] then loudest = sender end
    end
  end
  if total > INBOX_LENGTH then call('LREM', inbox, 1, oldest[loudest]) end
end

local reply = arg()
local reply_key, rate_key, rate_limit
if reply ~= '' then
  reply_key, rate_key, rate_limit = key(), key(), number()
  local first = call('GET', reply_key)
  if first then return {'resent', first} end
  if rate_limit > 0 and tonumber(call('GET', rate_key) or 0) >= rate_limit then
    return {'throttled', call('PTTL', rate_key)}
  end
end

local stale = {'stale'}
for _ = 1, number() do
  local document = key()
  if call('GETRANGE', document, 0, 15) ~= arg() then
    stale[#stale + 1] = document
    stale[#stale + 1] = call('GET', document) or ''
  end
end
if #stale > 1 then return stale end

local receipts = {}
local ledger, rolls, sequence_key, now, roll_seconds
local event_count = number()
if event_count > 0 then
  ledger, rolls, sequence_key, now, roll_seconds = key(), key(), key(), number(), number()
  for i = 1, event_count do
    receipts[i] = arg()
    if call('HEXISTS', ledger, receipts[i]) + call('HEXISTS', rolls, receipts[i]) > 0 then return stale end
  end
end

-- A full or read-only Redis refuses a script's first write only, so a commit still lands whole or not at all.
if reply_key then
  call('SET', reply_key, reply, 'EX', REPLY_SECONDS)
  journal(reply_key)
  if rate_limit > 0 and call('INCR', rate_key) == 1 then call('EXPIRE', rate_key, RATE_WINDOW_SECONDS) end
end

-- How old a topic's oldest roll is. Its sequence says so, unless the clock has since been set back. Then
-- the roll's own time is read. If that too is yet to come, the roll is at least as old as any that follows it.
local function age_of_oldest(topic, oldest)
  local filed = tonumber(string.sub(oldest, 1, 10))
  if filed <= now + 10 then return now - filed end
  local entry, position = oldest, 1
  while entry do
    local event = call('HGET', rolls, string.sub(entry, 17))
    if not event then return math.huge end
    -- In MessagePack, the time follows two short texts. 206 marks a number of four bytes.
    local kind_at = 4 + string.byte(event, 3) - 160
    local mark, a, b, c, d = string.byte(event, kind_at + string.byte(event, kind_at) - 159, kind_at + 36)
    local made = mark == 206 and ((a * 256 + b) * 256 + c) * 256 + d
    if made and made <= now then return now - made end
    entry, position = call('LINDEX', topic, position), position * 2
  end
  return 0
end

-- A topic is a list of 16 digits of sequence followed by a receipt. The sequence is the time in
-- microseconds, raised where needed to keep rising, so lists can be merged by it. timeline.py searches by time.
if event_count > 0 then
  local sequence = tonumber(call('GET', sequence_key) or 0)
  local digits
  for i = 1, event_count do
    sequence = math.max(sequence + 1, now * 1000000)
    digits = string.format('%016.0f', sequence)
    local expires = arg() == 'rolls'
    call('HSET', expires and rolls or ledger, receipts[i], arg())
    if expires then call('EXPIRE', rolls, roll_seconds) end
    for position = 1, number() do
      local topic = key()
      local length = call('RPUSH', topic, digits .. receipts[i])
      if expires then
        call('EXPIRE', topic, roll_seconds)
        -- Each new roll clears up to two expired ones, so a backlog shrinks with no scheduler.
        for _ = 1, math.min(2, length - 1) do
          local oldest = call('LINDEX', topic, 0)
          if age_of_oldest(topic, oldest) <= roll_seconds then break end
          call('LPOP', topic)
          if position == 1 then call('HDEL', rolls, string.sub(oldest, 17)) end
        end
      end
    end
  end
  call('SET', sequence_key, digits)
end

while args_read < #ARGV do
  local write, target = arg(), key()
  if write == 'put' then call('SET', target, arg())
  elseif write == 'lease' then call('SET', target, arg(), 'EX', arg())
  elseif write == 'drop' then call('DEL', target)
  elseif write == 'index' then call('ZADD', target, 0, arg())
  elseif write == 'unindex' then call('ZREM', target, arg())
  elseif write == 'tally' then call('HINCRBY', target, arg(), arg())
  elseif write == 'take' then call('LREM', target, 1, arg())
  elseif write == 'post' then post(target, arg())
  end
  if watched == 'list' then
    -- An index or a tally can be large, so the entry names the one member that has changed.
    if write == 'index' or write == 'unindex' then target = target .. '\0' .. ARGV[args_read]
    elseif write == 'tally' then target = target .. '\0' .. ARGV[args_read - 1] end
    journal(target)
  end
end
return {'done'}
