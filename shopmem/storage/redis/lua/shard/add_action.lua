#!lua
--include manifest

local entries = key('entries', args.reference)
local latest, at = unpack(redis.call('ZRANGE', entries, -1, -1, 'WITHSCORES'))
if not latest then return end

local rest, clicks, cart_adds = latest:match('^(.*) (%d+) (%d+)$')
local counts = { clicks = clicks, cart_adds = cart_adds }
counts[args.action] = counts[args.action] + 1

-- In this order the key is never empty, so it keeps its expiry.
redis.call('ZADD', entries, at, table.concat({ rest, counts.clicks, counts.cart_adds }, ' '))
redis.call('ZREM', entries, latest)
