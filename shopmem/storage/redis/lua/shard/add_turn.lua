#!lua
--include manifest

local reference, turn, entry, backstop = args.reference, args.turn, args.entry, args.backstop
local session, turns, entries = key('session', reference), key('turns', reference), key('entries', reference)

-- Redis cannot roll back, so every refusal comes before the first write.
local revision = revision_of(reference)
if not revision then return end
local manifest = read_manifest(reference)
local id_hash = redis.sha1hex(turn.id):sub(1, 16) -- the id is the caller's text
for _, known in ipairs(manifest.turns) do
  if known.id_hash == id_hash and known.said_at > args.cutoff then return end
end

manifest.serial = manifest.serial + 1
local serial = string.format('%06x', manifest.serial) -- padded, to sort as text

redis.call('HSET', turns, serial, turn.body)
redis.call('ZADD', key('recent'), turn.said_at, reference .. ':' .. serial)
table.insert(manifest.turns, { serial = serial, said_at = turn.said_at, id_hash = id_hash })
while #manifest.turns > args.window do
  delete_turn(reference, table.remove(manifest.turns, 1))
end
keep_until(turns, math.min(backstop.transcript, expiry_of(session)))

if optional(args.subject) and revision == args.revision then
  redis.call('HSET', session, 'subject', args.subject)
  manifest.subject = true
end

redis.call('ZADD', entries, entry.at, serial .. ' ' .. entry.body)
keep_until(entries, backstop.anonymise)
manifest.entries = manifest.entries + 1
manifest.first_entry = earlier(manifest.first_entry, entry.at)

add_tallies(args.day, args.tallies)
keep_until(key('subjects', args.day), math.ceil(backstop.anonymise / DAY) * DAY)
write_manifest(reference, manifest, backstop)
return 'true'
