#!lua flags=no-writes
-- Counts what has ended in one page of the sessions that are due, taking the clocks' queues end to end.
--include manifest
--include expiry

local cutoffs, counts, seconds = args.cutoffs, no_counts(), 0
local passed = 0 -- the length of the queues before this one

-- A session can be due on several clocks, and is counted under the first.
local function first_clock_due(manifest)
  local dates = first_dates(manifest)
  for _, clock in ipairs(CLOCKS) do
    if is_past(dates[clock], cutoffs[clock]) then return clock end
  end
end

for _, clock in ipairs(CLOCKS) do
  local queue = key('due', clock)
  local due = redis.call('ZCOUNT', queue, '-inf', cutoffs[clock])
  local from, to = math.max(0, args.offset - passed), math.min(due, args.offset + args.page - passed)
  if from < to then
    seconds = math.max(seconds, cutoffs[clock] - redis.call('ZRANGE', queue, 0, 0, 'WITHSCORES')[2])
    for _, reference in ipairs(redis.call('ZRANGE', queue, from, to - 1)) do
      local manifest = read_manifest(reference)
      if first_clock_due(manifest) == clock then find_ended(reference, manifest, cutoffs, counts) end
    end
  end
  passed = passed + due
end
return cjson.encode({ counts = counts, seconds = seconds, more = passed > args.offset + args.page })
