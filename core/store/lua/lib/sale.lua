-- The first six keys of every function that adds to a product's list.
local LOADED, SALE, QUEUE, BACKLOG, WORK, BUYERS = 1, 2, 3, 4, 5, 6

--[[ Nil while the sale is missing, and then whether it is being loaded. core/store/sale_state.c packs
terms    opens at (6), closes at (6), cap (4), options (1), mode (1), state of the draw (1), paused (1), gates
]]
local function sale_read(key)
  local fields = redis.call("HMGET", key, "epoch", "loading", "claims", "terms", "unpaid", "free:1")
  if fields[2] or not fields[1] then return nil, fields[2] end
  local opens_at, closes_at, per_buyer, options, mode, draw, paused, gates = struct.unpack("<I6I6I4BBBBc7", fields[4])
  return {
    epoch = fields[1],
    claims = tonumber(fields[3]),
    opens_at = opens_at,
    closes_at = closes_at,
    per_buyer = per_buyer,
    options = options,
    mode = MODES[mode],
    draw = DRAW_STATES[draw],
    paused = paused == 1,
    gates = gates ~= NO_GATES and gates,
    unpaid = fields[5],
    first_free = fields[6], -- Most sales have one option: this saves them a read.
  }
end

-- A sale's numbers, or nil and the outcome that says why there are none. Missing is not sold out.
local function sale_open(keys)
  local sale, loading = sale_read(keys[SALE])
  if loading or redis.call("EXISTS", keys[LOADED]) == 0 then return nil, OUTCOME.unavailable end
  return sale, OUTCOME.not_found
end

local function sale_has_closed(sale, now)
  return sale.closes_at > 0 and now >= sale.closes_at
end

-- Numbers `claims` from the sale's last, and adds them to the product's list as one entry.
-- Further arguments are fields and values to write to the sale in the same step.
local function sale_enqueue(keys, sale, sale_id, product_id, claims, now, ...)
  local header = struct.pack("<I6I6I4I6", sale_id, sale.epoch, sale.claims + 1, now)
  local length = redis.call("RPUSH", keys[QUEUE], header .. table.concat(claims))
  sale.claims = sale.claims + #claims
  redis.call("HSET", keys[SALE], "claims", decimal(sale.claims), ...)
  redis.call("INCRBY", keys[BACKLOG], decimal(#claims))
  if length > 1 then return end -- A product leaves the set only when its list is empty.
  redis.call("SADD", keys[WORK], product_id)
  redis.call("PUBLISH", WAKE_CHANNEL, product_id)
end
