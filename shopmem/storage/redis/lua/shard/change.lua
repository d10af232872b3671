#!lua flags=allow-oom
-- Puts and drops notes and, if `consent` is given, revises the session. Consent can be withdrawn even
-- when Redis is full.
--include manifest

local reference, backstop, consent = args.reference, args.backstop, optional(args.consent)
local session = key('session', reference)

if revision_of(reference) ~= args.revision then return end
local manifest = read_manifest(reference)

for _, name in ipairs(args.drop) do
  delete_note(reference, manifest, name)
end
for _, note in ipairs(args.notes) do
  local since = optional(note.since)
  local home = key(since and 'notes' or 'lasting-notes', reference)
  delete_note(reference, manifest, note.name)
  redis.call('HSET', home, note.name, note.body)
  keep_until(home, since and backstop.transcript or backstop.session)
  manifest.notes[note.name] = { since = since, ends = optional(note.ends) }
end

if consent then
  local was_brief = manifest.brief_since
  manifest.brief_since = optional(consent.brief_since)
  redis.call('HDEL', session, 'brief_since', 'keep_facts')
  redis.call('HSET', session, unpack(consent.fields))
  if manifest.brief_since then
    redis.call('HDEL', session, 'subject')
    manifest.subject = nil
  end

  -- Consent moves the session's end, either way, and with it the end of all that it holds.
  expire_at(session, backstop.session)
  expire_at(key('lasting-notes', reference), backstop.session)
  for _, kind in ipairs({ 'turns', 'notes' }) do
    if was_brief and not manifest.brief_since then
      expire_at(key(kind, reference), backstop.transcript)
    else
      expire_at(key(kind, reference), backstop.session, 'LT')
    end
  end
end

write_manifest(reference, manifest, backstop)
return 'true'
