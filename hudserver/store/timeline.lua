-- Saves what was found in a log, unless a restore is replacing the log or another reader has saved first.
if redis.call('TYPE', KEYS[1]).ok ~= 'string' and (redis.call('GET', KEYS[2]) or '') == ARGV[1] then
  redis.call('SET', KEYS[2], ARGV[2])
end
return 0
