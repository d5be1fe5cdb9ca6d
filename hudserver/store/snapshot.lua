-- The steps of one community's backup, each of them short. KEYS[1] is the journal that commit.lua adds to.
-- Backups that overlap share it: its first entry is a token, its second counts them, and the rest are keys.
local call = redis.call
local journal, step, token = KEYS[1], ARGV[1], ARGV[2]
local LEASE_SECONDS, HEAD, PAGE = 120, 2, 500

local held = call('TYPE', journal).ok
if held == 'string' then return {'restoring'} end
-- This comes first because a full Redis allows it, and then lets the script's other writes through.
call('EXPIRE', journal, LEASE_SECONDS)

local function count_reader(change)
  local readers = tonumber(call('LINDEX', journal, 1)) + change
  if readers == 0 then call('UNLINK', journal) else call('LSET', journal, 1, readers) end
end

if step == 'join' then
  if held == 'list' then count_reader(1) else call('RPUSH', journal, token, 1) end
  call('EXPIRE', journal, LEASE_SECONDS)
  return {'ok', call('LINDEX', journal, 0), call('LLEN', journal)}
end
if call('LINDEX', journal, 0) ~= token then return {'lost'} end

-- Each is {key, type, milliseconds to live, content}. A hash or a sorted set is left to be read in pages.
local function whole(key)
  local kind, content = call('TYPE', key).ok, ''
  if kind == 'string' then content = call('GET', key)
  elseif kind == 'list' then content = call('LRANGE', key, 0, -1) end
  return {key, kind, call('PTTL', key), content}
end

local function changed(entry)
  local split = string.find(entry, '\0', 1, true)
  if not split then return whole(entry) end
  local key, member = string.sub(entry, 1, split - 1), string.sub(entry, split + 1)
  local kind = call('TYPE', key).ok
  if kind == 'none' then return whole(key) end
  if kind == 'hash' then return {key, 'count', -1, {member, call('HGET', key, member)}} end
  return {key, call('ZSCORE', key, member) and 'member' or 'removed', -1, member}
end

-- By sequence and not by position, since expired rolls leave the front of a topic as it is read.
local function first_after(topic, sequence)
  local low, high = 0, sequence > 0 and call('LLEN', topic) or 0
  while low < high do
    local middle = math.floor((low + high) / 2)
    local at = tonumber(string.sub(call('LINDEX', topic, middle), 1, 16))
    if at <= sequence then low = middle + 1 else high = middle end
  end
  return low
end

local found = {}
if step == 'read' then
  for i = 2, #KEYS do found[i - 1] = whole(KEYS[i]) end
elseif step == 'catch up' then
  local from, seen = math.max(HEAD, tonumber(ARGV[3])), {}
  local entries = call('LRANGE', journal, from, from + PAGE - 1)
  for _, entry in ipairs(entries) do
    if not seen[entry] then found[#found + 1] = changed(entry) end
    seen[entry] = true
  end
  local reached = from + #entries
  return {'ok', found, reached, call('LLEN', journal) - reached, call('GET', KEYS[2]) or '0'}
elseif step == 'topics' then
  -- Pages of as many topics as make up about one page. Each is {milliseconds to live, entries, 1 if more}.
  local total = 0
  for i = 2, #KEYS do
    local from = first_after(KEYS[i], tonumber(ARGV[3]))
    local entries = call('LRANGE', KEYS[i], from, from + PAGE - 1)
    found[i - 1] = {call('PTTL', KEYS[i]), entries, #entries == PAGE and 1 or 0}
    total = total + #entries
    if total >= PAGE then break end
  end
elseif step == 'leave' then
  count_reader(-1)
end
return {'ok', found}
