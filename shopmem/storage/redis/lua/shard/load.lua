#!lua flags=no-writes
--include manifest

local function fields(kind)
  return redis.call('HGETALL', key(kind, args.reference))
end

local found = { session = fields('session'), turns = fields('turns'), notes = {} }
if args.notes then found.notes = { fields('lasting-notes'), fields('notes') } end
return cjson.encode(found)
