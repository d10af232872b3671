#!lua flags=allow-oom
-- A script only for its flag: starting, erasing and scrubbing each put a value, even when Redis is full.

redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
