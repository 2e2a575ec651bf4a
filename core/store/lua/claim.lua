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

-- The steps in which the two differ. `begin` may refuse the whole batch, and `refusal` one claim.
local buying, entering = {}, {}

function buying.fields(ids)
  return ids
end

function buying.begin(batch, sale)
  if sale.mode ~= "rush" then return OUTCOME.wrong_state end
  if batch.now < sale.opens_at then return OUTCOME.not_open end
end

buying.find_receipt = buyers_find_receipt

function buying.refusal(_, free, quantity)
  if free < quantity then return free > 0 and OUTCOME.not_enough_stock or OUTCOME.sold_out end
end

function buying.take(batch, caller, buyer, claim, number, option, quantity)
  batch.free[option], batch.units = batch.free[option] - quantity, batch.units + quantity
  if buyers_add_receipt(batch.buyers, buyer, claim, number, batch.now, quantity) then
    counters_leave_to_receipt(batch.counters, caller)
  end
end

function buying.finish(batch, sale)
  local fields = { "unpaid", decimal(sale.unpaid + batch.units), "free:1", decimal(batch.free[1]) }
  for option, free in pairs(batch.free) do
    if option > 1 then
      table.insert(fields, "free:" .. decimal(option))
      table.insert(fields, decimal(free))
    end
  end
  sale_enqueue(batch.keys, sale, batch.sale_id, batch.product_id, batch.winners, batch.now, unpack(fields))
end

function entering.fields(ids)
  local fields = { unpack(ids) }
  for i = 1, #ids do fields[#ids + i] = field_of_entrant(ids[i]) end
  return fields
end

function entering.begin(batch, sale)
  batch.entrants = {}
  line_freeze(batch.keys, sale, batch.sale_id, batch.product_id, batch.now)
  if sale.mode == "rush" and batch.now < sale.opens_at then return OUTCOME.not_open end
end

function entering.find_receipt(buyers, buyer)
  return buyers.records[field_of_entrant(buyer)]
end

function entering.refusal(sale, free)
  if free > 0 and sale.mode == "rush" then return OUTCOME.wrong_state end
end

function entering.take(batch, _, buyer, claim, number, option, quantity)
  batch.entrants[option] = (batch.entrants[option] or 0) + 1
  line_add_entrant(batch.buyers, buyer, claim, number, batch.now, quantity)
end

function entering.finish(batch, sale)
  sale_enqueue(batch.keys, sale, batch.sale_id, batch.product_id, batch.winners, batch.now)
  line_count(batch.keys[SALE], batch.entrants)
  if sale.draw == "drawn" then line_hand_over(batch.keys, batch.sale_id, batch.product_id, batch.now) end
end

local function replay(batch, receipt, claim)
  if string.sub(receipt, STAMP_SIZE + 1) ~= claim then return OUTCOME.idempotency_mismatch end
  batch.replays = batch.replays .. string.sub(receipt, 1, STAMP_SIZE)
  return REPLAYED, #batch.replays / STAMP_SIZE
end

-- Returns the outcome and its detail. The claim is in `requests`, from `at` on. Making a string
-- costs Lua more than the rest of a refusal, so the claim is cut out only where it is needed.
local function decide(way, batch, caller, buyer, at)
  local sale, requests, winners = batch.sale, batch.requests, batch.winners
  local record = batch.buyers.records[buyer]
  local claim = record and string.sub(requests, at, at + CLAIM_SIZE - 1)
  local receipt = record and way.find_receipt(batch.buyers, buyer, claim)
  if receipt then return replay(batch, receipt, claim) end

  local option, quantity, left_out, credentials_at = struct.unpack("<BI4B", requests, at + BUYER_AND_KEY_SIZE + 1)
  if option > sale.options or (left_out == 1 and sale.options > 1) then return OUTCOME.bad_input end
  if batch.refusal then return batch.refusal end
  local gate = sale.gates and gate_against(sale.gates, batch.buyers.key, buyer, requests, credentials_at, batch.now)
  if gate then return OUTCOME.forbidden, gate end
  local held = record and buyers_held(batch.buyers, buyer) or 0
  if sale.per_buyer > 0 and held + quantity > sale.per_buyer then return OUTCOME.limit_reached end

  local free = batch.free
  if not free[option] then free[option] = tonumber(redis.call("HGET", batch.keys[SALE], "free:" .. option)) end
  local refusal = way.refusal(sale, free[option], quantity)
  if refusal then return refusal end

  local place = #winners + 1
  if place == 1 then batch.room = batch.backlog_max - (redis.call("GET", batch.keys[BACKLOG]) or 0) end
  if place > batch.room then return OUTCOME.busy end
  local number = sale.claims + place
  if number >= CLAIMS_PER_SALE then return OUTCOME.closed end
  winners[place] = claim or string.sub(requests, at, at + CLAIM_SIZE - 1)
  way.take(batch, caller, buyer, winners[place], number, option, quantity)
  return OUTCOME.ok, place
end

local function decide_each(way, batch, ids)
  local decisions, refusals, limited, at = {}, {}, batch.counters.refused, #ids * BUYER_SIZE + 1
  for i = 1, #ids do
    local outcome, detail = OUTCOME.rate_limited, 0
    if not limited[i] then outcome, detail = decide(way, batch, i, ids[i], at) end
    if outcome ~= OUTCOME.ok and outcome ~= REPLAYED then refusals[outcome] = (refusals[outcome] or 0) + 1 end
    decisions[2 * i - 1] = outcome
    decisions[2 * i] = detail or 0
    at = at + REQUEST_SIZE
  end
  for outcome, count in pairs(refusals) do
    redis.call("HINCRBY", batch.keys[SALE], "refused:" .. OUTCOME_NAMES[outcome], decimal(count))
  end
  return string.char(unpack(decisions))
end

local function decide_batch(way, keys, args)
  local now, requests = now_ms(), args[4]
  local backlog_max, give_up_at = struct.unpack("<I6I6", requests, #requests - BOUNDS_SIZE + 1)
  local sale, outcome = sale_open(keys)
  -- A call that waited out a stall has been answered "unavailable" already: keep that true.
  if now > give_up_at then return OUTCOME.unavailable end
  if not sale then return outcome end

  local ids = split(requests, "c6", (#requests - BOUNDS_SIZE) / (BUYER_SIZE + REQUEST_SIZE))
  local buyers, records = buyers_open(keys[BUYERS], way.fields(ids))
  local counters = counters_count(keys[COUNTERS], keys[OLDER_COUNTERS], args[3], now, records)
  local batch = {
    keys = keys, sale_id = args[1], product_id = args[2], requests = requests, backlog_max = backlog_max,
    now = now, sale = sale, buyers = buyers, counters = counters,
    free = { tonumber(sale.first_free) }, winners = {}, units = 0, replays = "",
  }
  local refusal = way.begin(batch, sale)
  batch.refusal = sale_has_closed(sale, now) and OUTCOME.closed or sale.paused and OUTCOME.paused or refusal

  local head = struct.pack("<I6I4", now, sale.claims)
  local decisions = decide_each(way, batch, ids)
  if batch.winners[1] then way.finish(batch, sale) end
  buyers_save(buyers)
  counters_save(counters, keys[COUNTERS], keys[OLDER_COUNTERS])
  return head .. decisions .. table.concat(counters.windows) .. batch.replays
end

register("claim", function(keys, args) return decide_batch(buying, keys, args) end)
register("enter", function(keys, args) return decide_batch(entering, keys, args) end)
