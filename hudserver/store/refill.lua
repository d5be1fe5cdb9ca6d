-- A batch of a restore's writes, made only while that restore still holds the community.
-- After the token, ARGV has for each further key a command, a count and that many arguments.
if redis.pcall('GET', KEYS[1]) ~= ARGV[1] then return 0 end
local at = 2
for i = 2, #KEYS do
  local last = at + 1 + tonumber(ARGV[at + 1])
  redis.call(ARGV[at], KEYS[i], unpack(ARGV, at + 2, last))
  at = last + 1
end
return 1
