--[[ count: count one request against one check, outside a sale.
KEYS     1 the check's own counter
ARGV     1 the check
Returns  { refused (0 or 1), count, end of the window, now }
Retry    Counts again.
]]
register("count", function(keys, args)
  local now, counters = now_ms(), counters_open(keys[1], args[1])
  local refused, _, count, ends = counters_pass(counters, 1, 1, now)
  counters_save(counters)
  return { refused and 1 or 0, count, ends, now }
end)
