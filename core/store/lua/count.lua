--[[ count: count one request that is in no batch.
KEYS     1 counters   2 older counters, where many callers share the first
ARGV     1 the checks
Returns  { refused (0 or 1), check, count, end of its window, now, noticed }
Retry    Counts again.
]]
register("count", function(keys, args)
  local now, counters = now_ms(), counters_open(keys[1], args[1], keys[2])
  local refused, check, count, ends, noticed = counters_pass(counters, 1, #counters.names, now)
  counters_save(counters)
  return { refused and 1 or 0, check, count, ends, now, noticed }
end)
