#!lua flags=allow-oom
-- Every request is counted, those that erase included, so this must work when Redis is full.

local hits = redis.call('INCR', KEYS[1])
if hits == 1 then redis.call('PEXPIRE', KEYS[1], ARGV[1]) end
return hits
