#!lua flags=no-writes
-- The shard's latest turns, newest first. The body is false where Redis has expired it.
--include manifest

local rows = {}
local latest = redis.call('ZRANGE', key('recent'), 0, args.depth - 1, 'REV', 'WITHSCORES')
for i = 1, #latest, 2 do
  local reference, serial = latest[i]:match('^(.*):(%x+)$')
  table.insert(rows, {
    said_at = latest[i + 1],
    reference = reference,
    session = redis.call('HGETALL', key('session', reference)),
    body = redis.call('HGET', key('turns', reference), serial),
  })
end
return cjson.encode(rows)
