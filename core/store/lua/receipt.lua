--[[ receipt: find the claim behind an order id.
KEYS     1 loaded   2 sale   3 buyers
ARGV     1 buyer id   2 number   3 time
Returns  { ok, the claim } | { not_found } | { unavailable }, while the sale's state is missing
]]
register("receipt", function(keys, args)
  if not sale_open(keys) then return { OUTCOME.unavailable } end
  local number, stamp = tonumber(args[2]), struct.pack("<I4I6", args[2], args[3])
  local found = redis.call("HMGET", keys[3], struct.pack("<I6", args[1]), field_of_number(number))

  for _, receipt in ipairs({ string.sub(found[1] or "", HELD_SIZE + 1), found[2] or "" }) do
    if string.sub(receipt, 1, STAMP_SIZE) == stamp then return { OUTCOME.ok, string.sub(receipt, STAMP_SIZE + 1) } end
  end
  return { OUTCOME.not_found }
end, { "no-writes" })
