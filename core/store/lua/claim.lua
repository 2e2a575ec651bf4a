--[[ claim: decide a batch of buys for one sale, in the order of their arrival.
KEYS     1 loaded   2 sale   3 queue   4 backlog   5 work   6 buyers   7 counters   8 older counters
ARGV     1 sale id   2 product id   3 backlog_max   4 the time at which the caller gives up
         5 claims   6 for each claim: its count of checks (1), option left out (1)   7 checks
Returns  { now, decisions }, or { now, outcome } where one outcome answers all. A decision is
         outcome (1), replayed (1), number (4), time (6), and check (1), count (4), end (6), noticed (4).
Keeps    free + claimed units is unchanged: a unit is taken and queued in one step, or neither.
Retry    Safe for claims with an idempotency key, which find their receipt.
]]
local COUNTERS, OLDER_COUNTERS = 7, 8

local function refusal_for_all(sale, now)
  if sale.closes_at > 0 and now >= sale.closes_at then return "closed" end
  if sale.paused then return "paused" end
  if sale.mode ~= "rush" then return "wrong_state" end
  if now < sale.opens_at then return "not_open" end
end

-- Returns the outcome's name, then for "ok" the number, the time, and whether it is a replay.
local function decide(batch, buyer, claim, option_left_out)
  local sale, buyers = batch.sale, batch.buyers
  local receipt = buyers.records[buyer] and buyers_find_receipt(buyers, buyer, claim)
  if receipt then
    local number, at, earlier = struct.unpack("<I4I6c20", receipt)
    if earlier ~= claim then return "idempotency_mismatch" end
    return "ok", number, at, 1
  end

  local option, quantity = struct.unpack("<BI4", claim, BUYER_AND_KEY_SIZE + 2)
  if option > sale.options or (option_left_out and sale.options > 1) then return "bad_input" end
  if batch.refusal then return batch.refusal end
  if sale.per_buyer > 0 and buyers_held(buyers, buyer) + quantity > sale.per_buyer then return "limit_reached" end

  local free = batch.free[option] or tonumber(redis.call("HGET", batch.keys[SALE], "free:" .. option))
  batch.free[option] = free
  if free < quantity then return free > 0 and "not_enough_stock" or "sold_out" end

  local place = #batch.winners + 1
  local number = sale.claims + place
  if place > batch.room then return "busy" end
  if number >= CLAIMS_PER_SALE then return "closed" end

  batch.free[option], batch.units, batch.winners[place] = free - quantity, batch.units + quantity, claim
  buyers_add_receipt(buyers, buyer, claim, number, batch.now, quantity)
  return "ok", number, batch.now, 0
end

local function save_winners(batch, args)
  local sale_key = batch.keys[SALE]
  sale_enqueue(batch.keys, batch.sale, args[1], args[2], batch.winners, batch.now)
  for option, free in pairs(batch.free) do redis.call("HSET", sale_key, "free:" .. option, decimal(free)) end
  redis.call("HINCRBY", sale_key, "unpaid", decimal(batch.units))
  buyers_save(batch.buyers)
end

register("claim", function(keys, args)
  local now, claims, notes = now_ms(), args[5], args[6]
  local sale, outcome = sale_open(keys)
  -- A call that waited out a stall has been answered "unavailable" already: keep that true.
  if now > tonumber(args[4]) then return { now, OUTCOME.unavailable } end
  if not sale then return { now, outcome } end

  local sub, byte, pack = string.sub, string.byte, struct.pack
  local ids = {}
  for i = 1, #claims / CLAIM_SIZE do
    local at = (i - 1) * CLAIM_SIZE
    ids[i] = sub(claims, at + 1, at + BUYER_SIZE)
  end
  local counters = counters_open(keys[COUNTERS], args[7], keys[OLDER_COUNTERS])
  local batch = {
    keys = keys, now = now, sale = sale, refusal = refusal_for_all(sale, now),
    room = args[3] - (redis.call("GET", keys[BACKLOG]) or 0),
    buyers = buyers_open(keys[BUYERS], ids), free = {}, winners = {}, units = 0,
  }

  local decisions, refusals, checked = {}, {}, 0
  for i = 1, #ids do
    local check_count, option_left_out = byte(notes, 2 * i - 1, 2 * i)
    local limited, check, count, ends, noticed = counters_pass(counters, checked + 1, checked + check_count, now)
    checked = checked + check_count

    local name, number, at, replayed = "rate_limited", nil, nil, nil
    if not limited then
      local claim = sub(claims, (i - 1) * CLAIM_SIZE + 1, i * CLAIM_SIZE)
      name, number, at, replayed = decide(batch, ids[i], claim, option_left_out == 1)
    end
    if not number then refusals[name] = (refusals[name] or 0) + 1 end
    decisions[i] = pack("<BBI4I6BI4I6I4", OUTCOME[name], replayed or 0, number or 0, at or 0,
      check, count, ends, noticed)
  end

  if batch.winners[1] then save_winners(batch, args) end
  counters_save(counters)
  for name, count in pairs(refusals) do redis.call("HINCRBY", keys[SALE], "refused:" .. name, decimal(count)) end
  return { now, table.concat(decisions) }
end)
