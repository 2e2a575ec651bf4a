-- The first six keys of every function that adds to a product's list.
local LOADED, SALE, QUEUE, BACKLOG, WORK, BUYERS = 1, 2, 3, 4, 5, 6

-- A sale's numbers, or nil and the outcome that says why there are none. Missing is not sold out.
local function sale_open(keys)
  local fields = redis.call("HMGET", keys[SALE], "epoch", "loading", "claims", "opens_at", "closes_at",
    "paused", "per_buyer", "options", "mode")
  if redis.call("EXISTS", keys[LOADED]) == 0 or fields[2] then return nil, OUTCOME.unavailable end
  if not fields[1] then return nil, OUTCOME.not_found end
  return {
    epoch = tonumber(fields[1]),
    claims = tonumber(fields[3]),
    opens_at = tonumber(fields[4]),
    closes_at = tonumber(fields[5]),
    paused = fields[6] == "1",
    per_buyer = tonumber(fields[7]),
    options = tonumber(fields[8]),
    mode = fields[9],
  }
end

-- Numbers `claims` from the sale's last, and adds them to the product's list as one entry.
local function sale_enqueue(keys, sale, sale_id, product_id, claims, now)
  local header = struct.pack("<I6I6I4I6", sale_id, sale.epoch, sale.claims + 1, now)
  redis.call("RPUSH", keys[QUEUE], header .. table.concat(claims))
  redis.call("HINCRBY", keys[SALE], "claims", decimal(#claims))
  redis.call("INCRBY", keys[BACKLOG], decimal(#claims))
  if redis.call("SADD", keys[WORK], product_id) == 1 then redis.call("PUBLISH", WAKE_CHANNEL, product_id) end
end
