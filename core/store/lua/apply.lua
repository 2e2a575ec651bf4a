--[[ apply: tell Redis what has happened to a sale in SQL.
KEYS     1 sale   2 buyers
ARGV     1 epoch   2 number of the first effect
         3 effects, each: buyer (6), option (1), and the differences free, unpaid, held (4, signed)
         4... the sale's terms, as fields and values
Returns  "applied" | "missing" | "wrong", where Redis is of another epoch or has skipped an effect
Retry    Safe: effects are numbered, and those already applied are passed over.
]]
local EFFECT_SIZE = 19

register("apply", function(keys, args)
  local epoch, applied, loading = unpack(redis.call("HMGET", keys[1], "epoch", "effects", "loading"))
  if not epoch then return "missing" end
  local first, effects = tonumber(args[2]), args[3]
  if loading or epoch ~= args[1] or applied + 1 < first then return "wrong" end
  local start = (applied + 1 - first) * EFFECT_SIZE + 1
  if start > #effects then return "applied" end

  local ids = {}
  for at = start, #effects, EFFECT_SIZE do ids[#ids + 1] = string.sub(effects, at, at + BUYER_SIZE - 1) end
  local buyers, freed, unpaid = buyers_open(keys[2], ids), {}, 0
  for at = start, #effects, EFFECT_SIZE do
    local buyer, option, free, unpaid_change, held = struct.unpack("<c6Bi4i4i4", effects, at)
    if free ~= 0 then freed[option] = (freed[option] or 0) + free end
    if held ~= 0 then buyers_add_held(buyers, buyer, held) end
    unpaid = unpaid + unpaid_change
  end

  buyers_save(buyers)
  for option, free in pairs(freed) do redis.call("HINCRBY", keys[1], "free:" .. option, decimal(free)) end
  redis.call("HINCRBY", keys[1], "unpaid", decimal(unpaid))
  redis.call("HSET", keys[1], "effects", decimal(first + #effects / EFFECT_SIZE - 1), unpack(args, 4))
  return "applied"
end, { "allow-oom" })
