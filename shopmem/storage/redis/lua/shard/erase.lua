#!lua flags=allow-oom
--include manifest
--include expiry

-- By name, so that erasure is complete even if Redis has evicted the manifest.
for _, kind in ipairs({ 'session', 'turns', 'notes', 'lasting-notes', 'entries' }) do
  redis.call('UNLINK', key(kind, args.reference))
end

local counts, everything = no_counts(), {}
for _, clock in ipairs(CLOCKS) do everything[clock] = math.huge end
delete_ended(args.reference, everything, counts)
return cjson.encode(counts)
