-- A character and the length of its ledger at one instant.
return {redis.call('GET', KEYS[1]) or '', redis.call('LLEN', KEYS[2])}
