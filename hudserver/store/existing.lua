-- For each key, 1 if it exists and 0 if not.
local found = {}
for at, key in ipairs(KEYS) do
  found[at] = redis.call('EXISTS', key)
end
return found
