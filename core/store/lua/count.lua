--[[ count: count one request that is in no batch.
KEYS     1 counters   2 older counters, where many callers share the first
ARGV     1 the checks, of caller 1
Returns  { refused (0 or 1), the windows, now }
Retry    Counts again.
]]
register("count", function(keys, args)
  local now = now_ms()
  local counters = counters_count(keys[1], keys[2], args[1], now)
  counters_save(counters, keys[1], keys[2])
  return { counters.refused[1] and 1 or 0, table.concat(counters.windows), now }
end)
