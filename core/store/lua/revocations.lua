-- The mirror of revoked tokens: a sorted set of records by their id in SQL, and a hash that says
-- how far the copy has come. A record starts with the time at which it may be forgotten (6 bytes).
local RECORDS, STATE = 1, 2
local RECORDS_A_READ, PRUNED_A_CALL = 2000, 100

--[[ revocations_read: the records after an id.
KEYS     1 records   2 state
ARGV     1 the last id that the caller has; "+inf" asks for no records
Returns  { now, whole (nil while the mirror is missing), the last id copied, records and ids }
]]
register("revocations_read", function(keys, args)
  local whole, through = unpack(redis.call("HMGET", keys[STATE], "whole", "through"))
  local records = redis.call("ZRANGE", keys[RECORDS], "(" .. args[1], "+inf", "BYSCORE", "LIMIT", 0, RECORDS_A_READ,
    "WITHSCORES")
  return { now_ms(), whole, through, records }
end, { "no-writes" })

-- Records expire in any order, so each call goes on where the last stopped, and round again.
local function prune(keys, count)
  local now, after = now_ms(), redis.call("HGET", keys[STATE], "pruned_through") or "0"
  local found = redis.call("ZRANGE", keys[RECORDS], "(" .. after, "+inf", "BYSCORE", "LIMIT", 0, decimal(count),
    "WITHSCORES")
  for i = 1, #found, 2 do
    if struct.unpack("<I6", found[i]) < now then redis.call("ZREM", keys[RECORDS], found[i]) end
  end
  redis.call("HSET", keys[STATE], "pruned_through", found[2 * count] or "0")
end

--[[ revocations_add: extend the mirror.
KEYS     1 records   2 state
ARGV     1 the id after which these follow   2 the last of them   3 "1" if SQL has no more
         4... ids and records
Keeps    The mirror has no gap: it refuses records that do not follow what it has.
Retry    Safe.
]]
register("revocations_add", function(keys, args)
  local through = tonumber(redis.call("HGET", keys[STATE], "through") or 0)
  if through < tonumber(args[1]) then return end

  if args[4] then redis.call("ZADD", keys[RECORDS], unpack(args, 4)) end
  if tonumber(args[2]) > through then redis.call("HSET", keys[STATE], "through", args[2]) end
  if args[3] == "1" then redis.call("HSET", keys[STATE], "whole", "1") end
  prune(keys, PRUNED_A_CALL + #args) -- It passes more records than were added.
end, { "allow-oom" })
