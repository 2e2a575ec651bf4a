--[[ uncount: take back one request that `count` has let through.
KEYS     1 counters
ARGV     1 the check
Returns  1
Retry    Takes back another, but never goes below zero.
]]
register("uncount", function(keys, args)
  local name = string.sub(args[1], 1, COUNTER_SIZE)
  local window = redis.call("HGET", keys[1], name)
  if window then
    local count, ends = struct.unpack("<I4I6", window)
    redis.call("HSET", keys[1], name, struct.pack("<I4I6", math.max(count - 1, 0), ends))
  end
  return 1
end)
