--[[ load: put a sale from SQL into Redis, in one call or several. Nobody buys until the last.
KEYS     1 loaded   2 sale   3 queue   4 backlog   5 work   6 buyers
ARGV     1 sale id   2 product id   3 epoch   4 "1" in the first call
         5 "invites" | "entrants" | "orders"
         6 invited accounts (6); or entrants or orders, each: units held (4), then its receipt
         7... in the last call only: the sale's fields and values
Returns  "loaded" | "stale", where Redis has this epoch already, or a later one
Retry    Only from the first call, with a higher epoch.
]]
local RECORD_SIZE = HELD_SIZE + STAMP_SIZE + CLAIM_SIZE

local function add_records(key, records, add)
  local sub, ids = string.sub, {}
  for at = HELD_SIZE + STAMP_SIZE + 1, #records, RECORD_SIZE do
    ids[#ids + 1] = sub(records, at, at + BUYER_SIZE - 1)
  end
  local buyers = buyers_open(key, ids)
  for i = 1, #ids do
    local start = (i - 1) * RECORD_SIZE + 1
    if add == buyers_add_receipt and not buyers.records[ids[i]] then
      buyers_put(buyers, ids[i], sub(records, start, start + RECORD_SIZE - 1)) -- A first receipt is kept as it came.
    else
      local held, number, at, claim = struct.unpack("<I4I4I6c20", records, start)
      add(buyers, ids[i], claim, number, at, held)
    end
  end
  buyers_save(buyers)
end

local function add_invites(key, accounts)
  for at = 1, #accounts, BUYER_SIZE do
    redis.call("HSET", key, field_of_invite(string.sub(accounts, at, at + BUYER_SIZE - 1)), "")
  end
end

register("load", function(keys, args)
  local epoch, loading = unpack(redis.call("HMGET", keys[SALE], "epoch", "loading"))
  if args[4] == "1" then
    if epoch and tonumber(epoch) >= tonumber(args[3]) then return "stale" end
    redis.call("UNLINK", keys[BUYERS])
  elseif epoch ~= args[3] or not loading then
    return "stale"
  end

  if args[5] == "invites" then
    add_invites(keys[BUYERS], args[6])
  elseif #args[6] > 0 then
    add_records(keys[BUYERS], args[6], args[5] == "orders" and buyers_add_receipt or line_add_entrant)
  end
  if args[7] then
    redis.call("HSET", keys[SALE], "epoch", args[3], unpack(args, 7))
    if epoch then redis.call("HDEL", keys[SALE], "loading", "freeze_queued") end
    line_hand_over(keys, args[1], args[2], now_ms())
  else
    redis.call("HSET", keys[SALE], "epoch", args[3], "loading", decimal(now_ms()))
  end
  return "loaded"
end)
