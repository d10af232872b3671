-- Shared by the scripts that find and delete what has ended.

local function no_counts()
  return { turns = 0, subjects = 0, sessions = 0, entries = 0, notes = 0 }
end

local function is_past(date, cutoff)
  return date ~= nil and date <= cutoff
end

-- What the cutoffs have ended of one session. It is added to `counts`, and nothing is written.
local function find_ended(reference, manifest, cutoffs, counts)
  local ended = { turns = {}, notes = {} }
  ended.session = is_past(manifest.created_at, cutoffs.session)
    or is_past(manifest.brief_since, cutoffs.transcript)
  if ended.session then
    counts.sessions = counts.sessions + 1
    counts.subjects = counts.subjects + (manifest.subject and 1 or 0)
  end
  for position, turn in ipairs(manifest.turns) do
    if ended.session or is_past(turn.said_at, cutoffs.transcript) then table.insert(ended.turns, position) end
  end
  for name, note in pairs(manifest.notes) do
    if ended.session or is_past(note.since, cutoffs.transcript) or is_past(note.ends, cutoffs.now) then
      table.insert(ended.notes, name)
    end
  end
  ended.entries = 0
  if is_past(manifest.first_entry, cutoffs.anonymise) then
    local entries = key('entries', reference)
    local live = redis.call('ZCARD', entries) - redis.call('ZCOUNT', entries, '-inf', cutoffs.anonymise)
    ended.entries = manifest.entries - live
  end
  counts.turns = counts.turns + #ended.turns
  counts.notes = counts.notes + #ended.notes
  counts.entries = counts.entries + ended.entries
  return ended
end

local function delete_ended(reference, cutoffs, counts)
  local manifest = read_manifest(reference)
  local ended = find_ended(reference, manifest, cutoffs, counts)
  for i = #ended.turns, 1, -1 do
    delete_turn(reference, table.remove(manifest.turns, ended.turns[i]))
  end
  for _, name in ipairs(ended.notes) do
    delete_note(reference, manifest, name)
  end
  if ended.session then
    redis.call('DEL', key('session', reference))
    manifest.created_at, manifest.brief_since, manifest.subject = nil, nil, nil
  end
  if is_past(manifest.first_entry, cutoffs.anonymise) then
    local entries = key('entries', reference)
    redis.call('ZREMRANGEBYSCORE', entries, '-inf', cutoffs.anonymise)
    manifest.entries = manifest.entries - ended.entries
    manifest.first_entry = tonumber(redis.call('ZRANGE', entries, 0, 0, 'WITHSCORES')[2])
  end
  write_manifest(reference, manifest)
end
