--[[ apply: tell Redis what has happened to a sale in SQL.
KEYS     1 loaded   2 sale   3 queue   4 backlog   5 work   6 buyers
ARGV     1 sale id   2 product id   3 epoch   4 number of the first effect
         5 effects, each: buyer (6), option (1), news (1), and the differences free, unpaid, held (4, signed)
         6... the sale's terms, as fields and values
Returns  "applied" | "missing" | "wrong", where Redis is of another epoch or has skipped an effect
         | "shrunk", where it has only the small record of an earlier epoch, and needs a load
Keeps    A freed unit goes to those who wait for it, before any buyer can see it.
Retry    Safe: effects are numbered, and those already applied are passed over.
]]
local EFFECT_SIZE = 20

local function take_news(key, news, buyer, option, waiting)
  if news == NEWS.invited then
    redis.call("HSET", key, field_of_invite(buyer), "")
  elseif news == NEWS.uninvited then
    redis.call("HDEL", key, field_of_invite(buyer))
  else
    waiting[option] = (waiting[option] or 0) - 1
    if news == NEWS.entry_ended then redis.call("HDEL", key, field_of_entrant(buyer)) end
  end
end

register("apply", function(keys, args)
  local sale_key = keys[SALE]
  local epoch, applied, loading, shrunk = unpack(redis.call("HMGET", sale_key, "epoch", "effects", "loading", "shrunk"))
  if not epoch then return "missing" end
  if shrunk == "1" and tonumber(epoch) < tonumber(args[3]) then return "shrunk" end
  local first, effects = tonumber(args[4]), args[5]
  if loading or epoch ~= args[3] or applied + 1 < first then return "wrong" end
  local start = (applied + 1 - first) * EFFECT_SIZE + 1
  if start > #effects then return "applied" end

  local ids = {}
  for at = start, #effects, EFFECT_SIZE do ids[#ids + 1] = string.sub(effects, at, at + BUYER_SIZE - 1) end
  local buyers, freed, waiting, unpaid = buyers_open(keys[BUYERS], ids), {}, {}, 0
  for at = start, #effects, EFFECT_SIZE do
    local buyer, option, news, free, unpaid_change, held = struct.unpack("<c6BBi4i4i4", effects, at)
    if free ~= 0 then freed[option] = (freed[option] or 0) + free end
    if held ~= 0 then buyers_add_held(buyers, buyer, held) end
    if news ~= 0 then take_news(buyers.key, news, buyer, option, waiting) end
    unpaid = unpaid + unpaid_change
  end

  buyers_save(buyers)
  for option, free in pairs(freed) do redis.call("HINCRBY", sale_key, "free:" .. option, decimal(free)) end
  redis.call("HINCRBY", sale_key, "unpaid", decimal(unpaid))
  redis.call("HSET", sale_key, "effects", decimal(first + #effects / EFFECT_SIZE - 1), unpack(args, 6))
  if redis.call("HGET", sale_key, "shrunk") == "1" then redis.call("UNLINK", keys[BUYERS]) end
  redis.call("HDEL", sale_key, "freeze_queued")
  line_count(sale_key, waiting)
  line_hand_over(keys, args[1], args[2], now_ms())
  return "applied"
end, { "allow-oom" })
