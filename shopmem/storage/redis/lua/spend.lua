#!lua

local amount, ends_ms = ARGV[1], ARGV[2]
local totals = {}
for i, counter in ipairs(KEYS) do
  totals[i] = redis.call('INCRBY', counter, amount)
  redis.call('PEXPIREAT', counter, ends_ms)
end
return totals
