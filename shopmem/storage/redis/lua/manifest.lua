-- Shared by the scripts in shard/, each of which works on one shard of one store.
--
-- Redis expires a session's keys by itself, and tells nobody. So each session also has a manifest, which
-- lists its records by date and holds none of their words. The reconciler counts from that.
--
--   created_at, brief_since   the session's, while there is one
--   subject                   true if it has one
--   turns                     {serial, said_at, id_hash} for each, oldest first
--   notes                     name -> {since, ends}
--   entries, first_entry      how many there are, and the date of the oldest
--   serial                    how many turns there have been

local args = cjson.decode(ARGV[1])

local DAY = 86400
local CLOCKS = { 'transcript', 'session', 'anonymise', 'now' } -- the fields of Cutoffs
local MANIFESTS_LINGER = 30 * DAY -- how long a stopped reconciler can still count what Redis expired

local function key(...)
  return KEYS[1] .. table.concat({ ... }, ':')
end

local function optional(value)
  if value ~= cjson.null then return value end
end

local function earlier(a, b)
  if a and b then return math.min(a, b) end
  return a or b
end

local function expire_at(name, moment, ...)
  redis.call('PEXPIREAT', name, math.ceil(moment * 1000), ...)
end

-- Negative for a key that is missing or never expires.
local function expiry_of(name)
  return redis.call('PEXPIRETIME', name) / 1000
end

-- Never shortens a key's life.
local function keep_until(name, moment)
  if expiry_of(name) < moment then expire_at(name, moment) end
end

local function read_manifest(reference)
  local packed = redis.call('HGET', key('manifests'), reference)
  return packed and cmsgpack.unpack(packed) or { turns = {}, notes = {}, entries = 0, serial = 0 }
end

-- For each clock, the date of the session's record that it will end first.
local function first_dates(manifest)
  local dates = {
    transcript = manifest.brief_since,
    session = manifest.created_at,
    anonymise = manifest.first_entry,
  }
  for _, turn in ipairs(manifest.turns) do
    dates.transcript = earlier(dates.transcript, turn.said_at)
  end
  for _, note in pairs(manifest.notes) do
    dates.transcript = earlier(dates.transcript, note.since)
    dates.now = earlier(dates.now, note.ends)
  end
  return dates
end

-- Also files the session under each clock. A write that adds records passes its backstop.
local function write_manifest(reference, manifest, backstop)
  local dates = first_dates(manifest)
  local shared = { key('manifests'), key('recent') }
  for _, clock in ipairs(CLOCKS) do
    if dates[clock] then
      redis.call('ZADD', key('due', clock), dates[clock], reference)
      table.insert(shared, key('due', clock))
    else
      redis.call('ZREM', key('due', clock), reference)
    end
  end
  if next(dates) then
    redis.call('HSET', key('manifests'), reference, cmsgpack.pack(manifest))
  else
    redis.call('HDEL', key('manifests'), reference)
  end
  if backstop then
    local last_day = math.ceil((backstop.anonymise + MANIFESTS_LINGER) / DAY)
    for _, name in ipairs(shared) do keep_until(name, last_day * DAY) end
  end
end

-- Nil if the session is gone.
local function revision_of(reference)
  return tonumber(redis.call('HGET', key('session', reference), 'revision'))
end

local function delete_turn(reference, turn)
  redis.call('HDEL', key('turns', reference), turn.serial)
  redis.call('ZREM', key('recent'), reference .. ':' .. turn.serial)
end

local function delete_note(reference, manifest, name)
  redis.call('HDEL', key('notes', reference), name)
  redis.call('HDEL', key('lasting-notes', reference), name)
  manifest.notes[name] = nil
end

local function add_tallies(day, tallies)
  for ledger, amounts in pairs(tallies) do
    for name, amount in pairs(amounts) do
      redis.call('HINCRBY', key(ledger, day), name, amount)
    end
    if next(amounts) then redis.call('ZADD', key('days', ledger), day, day) end
  end
end
