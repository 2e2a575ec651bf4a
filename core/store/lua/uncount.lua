--[[ uncount: take back one request that `count` has let through.
KEYS     1 counters
ARGV     1 the check
Returns  1
Retry    Takes back another, but never goes below zero.
]]
register("uncount", function(keys, args)
  local counters = counters_open(keys[1], args[1])
  local name = counters.names[1]
  if counters.windows[name] then
    local count, ends = struct.unpack("<I4I6", counters.windows[name])
    redis.call("HSET", keys[1], name, struct.pack("<I4I6", math.max(count - 1, 0), ends))
  end
  return 1
end)
