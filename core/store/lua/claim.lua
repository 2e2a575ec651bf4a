--[[ claim, enter: decide a batch for one sale, in the order of arrival: of buys, or of entries in its line.
KEYS     1 loaded   2 sale   3 queue   4 backlog   5 work   6 buyers   7 counters   8 older counters
ARGV     1 sale id   2 product id   3 the checks, whose callers are places in the batch
         4 every buyer (6); for each, its claim, whether the option was left out (1), and credentials (8);
           then backlog_max (6), and the time at which the caller gives up (6)
Returns  an outcome that answers all, or else these bytes: now (6), the number of the last claim before (4);
         for each claim an outcome (1) and a detail (1); the windows; the number (4) and time (6) of each replay.
         The detail counts the winners for "ok" and the replays for REPLAYED, and for "forbidden" names the gate.
Keeps    free + claimed units is unchanged: a unit is taken and queued in one step, or neither.
Retry    Safe for entries, and for buys with an idempotency key: they find their receipt.
]]
local COUNTERS, OLDER_COUNTERS = 7, 8
local REQUEST_SIZE, BOUNDS_SIZE = CLAIM_SIZE + 9, 12

-- The steps in which the two differ. `begin` and `refusal` may return a refusal.
local buying, entering = {}, {}

-- Each string costs Lua more than the rest of a decision, so a claim is cut out only when needed.
local function claim_at(requests, offset)
  return string.sub(requests, offset + 1, offset + CLAIM_SIZE)
end

local function enqueue(batch, ...)
  sale_enqueue(batch.keys, batch.sale, batch.sale_id, batch.product_id, batch.winners, batch.now, ...)
  buyers_save(batch.buyers)
end

function buying.begin(batch, ids)
  local sale = batch.sale
  batch.buyers = buyers_open(batch.keys[BUYERS], ids)
  if sale.mode ~= "rush" then return OUTCOME.wrong_state end
  if batch.now < sale.opens_at then return OUTCOME.not_open end
end

function buying.find_receipt(buyers, buyer, requests, offset)
  return buyers.records[buyer] and buyers_find_receipt(buyers, buyer, claim_at(requests, offset))
end

function buying.refusal(_, free, quantity)
  if free < quantity then return free > 0 and OUTCOME.not_enough_stock or OUTCOME.sold_out end
end

function buying.take(batch, buyer, claim, number, option, quantity)
  batch.free[option], batch.units = batch.free[option] - quantity, batch.units + quantity
  buyers_add_receipt(batch.buyers, buyer, claim, number, batch.now, quantity)
end

function buying.finish(batch)
  local fields = { "unpaid", decimal(batch.sale.unpaid + batch.units) }
  for option, free in pairs(batch.free) do
    fields[#fields + 1] = "free:" .. decimal(option)
    fields[#fields + 1] = decimal(free)
  end
  enqueue(batch, unpack(fields))
end

function entering.begin(batch, ids)
  local sale, fields, count = batch.sale, {}, #ids
  for i = 1, count do fields[i] = ids[i] end
  for i = 1, count do fields[count + i] = field_of_entrant(ids[i]) end
  batch.buyers, batch.entrants = buyers_open(batch.keys[BUYERS], fields), {}
  line_freeze(batch.keys, sale, batch.sale_id, batch.product_id, batch.now)
  if sale.mode == "rush" and batch.now < sale.opens_at then return OUTCOME.not_open end
end

function entering.find_receipt(buyers, buyer)
  return buyers.records[field_of_entrant(buyer)]
end

function entering.refusal(sale, free)
  if free > 0 and sale.mode == "rush" then return OUTCOME.wrong_state end
end

function entering.take(batch, buyer, claim, number, option, quantity)
  batch.entrants[option] = (batch.entrants[option] or 0) + 1
  line_add_entrant(batch.buyers, buyer, claim, number, batch.now, quantity)
end

function entering.finish(batch)
  enqueue(batch)
  line_count(batch.keys[SALE], batch.entrants)
  if batch.sale.draw == "drawn" then line_hand_over(batch.keys, batch.sale_id, batch.product_id, batch.now) end
end

-- Returns the outcome and its detail. The request is in `batch.requests`, after `offset` bytes.
local function decide(way, batch, buyer, offset)
  local sale, buyers, requests = batch.sale, batch.buyers, batch.requests
  local record = buyers.records[buyer]
  local receipt = way.find_receipt(buyers, buyer, requests, offset)
  if receipt then
    local stamp, earlier = struct.unpack("c10c20", receipt)
    if earlier ~= claim_at(requests, offset) then return OUTCOME.idempotency_mismatch end
    table.insert(batch.replays, stamp)
    return REPLAYED, #batch.replays
  end

  local option, quantity, left_out, credentials_at = struct.unpack("<BI4B", requests, offset + BUYER_AND_KEY_SIZE + 2)
  if option > sale.options or (left_out == 1 and sale.options > 1) then return OUTCOME.bad_input end
  if batch.refusal then return batch.refusal end
  local gate = sale.gates and gate_against(sale.gates, buyers.key, buyer, requests, credentials_at, batch.now)
  if gate then return OUTCOME.forbidden, gate end
  local held = record and buyers_held(buyers, buyer) or 0
  if sale.per_buyer > 0 and held + quantity > sale.per_buyer then return OUTCOME.limit_reached end

  local free = batch.free[option] or tonumber(redis.call("HGET", batch.keys[SALE], "free:" .. option))
  batch.free[option] = free
  local refusal = way.refusal(sale, free, quantity)
  if refusal then return refusal end

  local place = batch.won + 1
  local number = sale.claims + place
  if place == 1 then batch.room = batch.backlog_max - (redis.call("GET", batch.keys[BACKLOG]) or 0) end
  if place > batch.room then return OUTCOME.busy end
  if number >= CLAIMS_PER_SALE then return OUTCOME.closed end
  local claim = claim_at(requests, offset)
  batch.winners[place], batch.won = claim, place
  way.take(batch, buyer, claim, number, option, quantity)
  return OUTCOME.ok, place
end

local function note_refusals(sale_key, refusals)
  for outcome, count in pairs(refusals) do
    redis.call("HINCRBY", sale_key, "refused:" .. OUTCOME_NAMES[outcome], decimal(count))
  end
end

local function decide_batch(way, keys, args)
  local now, requests = now_ms(), args[4]
  local backlog_max, give_up_at = struct.unpack("<I6I6", requests, #requests - BOUNDS_SIZE + 1)
  local sale, outcome = sale_open(keys)
  -- A call that waited out a stall has been answered "unavailable" already: keep that true.
  if now > give_up_at then return OUTCOME.unavailable end
  if not sale then return outcome end

  local size = (#requests - BOUNDS_SIZE) / (BUYER_SIZE + REQUEST_SIZE)
  local ids = split(requests, "c6", size)
  local limited, windows = counters_pass(keys[COUNTERS], keys[OLDER_COUNTERS], args[3], now)
  local batch = {
    keys = keys, sale_id = args[1], product_id = args[2], now = now, sale = sale, requests = requests,
    backlog_max = backlog_max, free = { tonumber(sale.first_free) }, winners = {}, won = 0, units = 0, replays = {},
  }
  local refusal = way.begin(batch, ids)
  batch.refusal = sale_has_closed(sale, now) and OUTCOME.closed or sale.paused and OUTCOME.paused or refusal

  local decisions, refusals, head = {}, {}, struct.pack("<I6I4", now, sale.claims)
  for i = 1, size do
    local detail
    if limited[i] then
      outcome = OUTCOME.rate_limited
    else
      outcome, detail = decide(way, batch, ids[i], size * BUYER_SIZE + (i - 1) * REQUEST_SIZE)
    end
    if outcome ~= OUTCOME.ok and outcome ~= REPLAYED then refusals[outcome] = (refusals[outcome] or 0) + 1 end
    decisions[2 * i - 1] = outcome
    decisions[2 * i] = detail or 0
  end

  if batch.won > 0 then way.finish(batch) end
  note_refusals(keys[SALE], refusals)
  return head .. string.char(unpack(decisions)) .. windows .. table.concat(batch.replays)
end

register("claim", function(keys, args) return decide_batch(buying, keys, args) end)
register("enter", function(keys, args) return decide_batch(entering, keys, args) end)
