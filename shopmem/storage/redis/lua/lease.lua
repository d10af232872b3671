#!lua flags=allow-oom
-- A full Redis needs the reconciler most.

local holder, now, ends = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local present, present_ends = unpack(redis.call('HMGET', KEYS[1], 'holder', 'ends'))
if present and present ~= holder and tonumber(present_ends) > now then return 0 end

redis.call('HSET', KEYS[1], 'holder', holder, 'ends', ends)
redis.call('PEXPIRE', KEYS[1], math.ceil((ends - now) * 1000))
return 1
