#!lua flags=no-writes
--include manifest

local by_day = {}
for _, day in ipairs(redis.call('ZRANGE', key('days', args.ledger), args.start, '(' .. args.stop, 'BYSCORE')) do
  by_day[day] = redis.call('HGETALL', key(args.ledger, day))
end
return cjson.encode(by_day)
