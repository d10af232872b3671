#!lua flags=allow-oom

local at, report, keep_since = unpack(ARGV)
redis.call('ZADD', KEYS[1], at, report)
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', '(' .. keep_since)
