#!lua flags=allow-oom
-- Deletes about `batch` records that have ended. Empty counts mean that this shard has none left.
--include manifest
--include expiry

local cutoffs, counts = args.cutoffs, no_counts()

for _, clock in ipairs(CLOCKS) do
  while true do
    local reference = redis.call('ZRANGE', key('due', clock), '-inf', cutoffs[clock], 'BYSCORE', 'LIMIT', 0, 1)[1]
    if not reference then break end
    delete_ended(reference, cutoffs, counts)
    if counts.turns + counts.sessions + counts.entries + counts.notes >= args.batch then
      return cjson.encode(counts)
    end
  end
end

local days = key('days', 'subjects')
for _, day in ipairs(redis.call('ZRANGE', days, '-inf', '(' .. args.first_day_kept, 'BYSCORE')) do
  redis.call('UNLINK', key('subjects', day))
  redis.call('ZREM', days, day)
end
return cjson.encode(counts)
