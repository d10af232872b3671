#!lua flags=no-writes
--include manifest

return cjson.encode(redis.call('ZRANGE', key('entries', args.reference), 0, -1, 'WITHSCORES'))
