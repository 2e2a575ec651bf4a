--[[ load: put a sale from SQL into Redis, in one call or several. Nobody buys until the last.
KEYS     1 sale   2 buyers
ARGV     1 epoch   2 "1" in the first call
         3 orders, each: units held (4), then its receipt
         4... in the last call only: the sale's fields and values
Returns  "loaded" | "stale", where Redis has this epoch already, or a later one
Retry    Only from the first call, with a higher epoch.
]]
local ORDER_SIZE = HELD_SIZE + STAMP_SIZE + CLAIM_SIZE

local function add_orders(key, orders)
  local ids = {}
  for at = HELD_SIZE + STAMP_SIZE + 1, #orders, ORDER_SIZE do
    ids[#ids + 1] = string.sub(orders, at, at + BUYER_SIZE - 1)
  end
  local buyers = buyers_open(key, ids)
  for i = 1, #ids do
    local held, number, at, claim = struct.unpack("<I4I4I6c20", orders, (i - 1) * ORDER_SIZE + 1)
    buyers_add_receipt(buyers, ids[i], claim, number, at, held)
  end
  buyers_save(buyers)
end

register("load", function(keys, args)
  local epoch, loading = unpack(redis.call("HMGET", keys[1], "epoch", "loading"))
  if args[2] == "1" then
    if epoch and tonumber(epoch) >= tonumber(args[1]) then return "stale" end
    redis.call("UNLINK", keys[2])
    redis.call("HSET", keys[1], "epoch", args[1], "loading", "1")
  elseif epoch ~= args[1] or not loading then
    return "stale"
  end

  if #args[3] > 0 then add_orders(keys[2], args[3]) end
  if args[4] then
    redis.call("HSET", keys[1], unpack(args, 4))
    redis.call("HDEL", keys[1], "loading")
  end
  return "loaded"
end)
