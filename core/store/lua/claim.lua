--[[ claim, enter: decide a batch for one sale, in the order of arrival: of buys, or of entries in its line.
KEYS     1 loaded   2 sale   3 queue   4 backlog   5 work   6 buyers   7 counters   8 older counters
ARGV     1 sale id   2 product id   3 backlog_max   4 the time at which the caller gives up
         5 claims   6 for each claim: its count of checks (1), option left out (1)   7 checks   8 credentials
Returns  { now, decisions }, or { now, outcome } where one outcome answers all. A decision is
         outcome (1), remark (1), number (4), time (6), and check (1), count (4), end (6), noticed (4).
         The remark is 1 for a replay; for "forbidden" it is the gate.
Keeps    free + claimed units is unchanged: a unit is taken and queued in one step, or neither.
Retry    Safe for entries, and for buys with an idempotency key: they find their receipt.
]]
local COUNTERS, OLDER_COUNTERS = 7, 8

-- The steps in which the two differ. `begin` and `refusal` may return the name of a refusal.
local buying, entering = {}, {}

local function enqueue(batch, ...)
  sale_enqueue(batch.keys, batch.sale, batch.sale_id, batch.product_id, batch.winners, batch.now, ...)
  buyers_save(batch.buyers)
end

function buying.begin(batch, ids)
  local sale = batch.sale
  batch.buyers = buyers_open(batch.keys[BUYERS], ids)
  if sale.mode ~= "rush" then return "wrong_state" end
  if batch.now < sale.opens_at then return "not_open" end
end

function buying.find_receipt(buyers, buyer, claim)
  return buyers.records[buyer] and buyers_find_receipt(buyers, buyer, claim)
end

function buying.refusal(_, free, quantity)
  if free < quantity then return free > 0 and "not_enough_stock" or "sold_out" end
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
  if sale.mode == "rush" and batch.now < sale.opens_at then return "not_open" end
end

function entering.find_receipt(buyers, buyer)
  return buyers.records[field_of_entrant(buyer)]
end

function entering.refusal(sale, free)
  if free > 0 and sale.mode == "rush" then return "wrong_state" end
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

-- Returns the outcome's name and its remark, then for "ok" the number and the time.
local function decide(way, batch, i, buyer, claim, option_left_out)
  local sale, buyers = batch.sale, batch.buyers
  local receipt = way.find_receipt(buyers, buyer, claim)
  if receipt then
    local number, at, earlier = struct.unpack("<I4I6c20", receipt)
    if earlier ~= claim then return "idempotency_mismatch" end
    return "ok", 1, number, at
  end

  local option, quantity = struct.unpack("<BI4", claim, BUYER_AND_KEY_SIZE + 2)
  if option > sale.options or (option_left_out and sale.options > 1) then return "bad_input" end
  if batch.refusal then return batch.refusal end
  local gate = batch.credentials and gate_against(sale, buyers.key, buyer, batch.credentials, i, batch.now)
  if gate then return "forbidden", gate end
  local held = buyers.records[buyer] and buyers_held(buyers, buyer) or 0
  if sale.per_buyer > 0 and held + quantity > sale.per_buyer then return "limit_reached" end

  local free = batch.free[option] or tonumber(redis.call("HGET", batch.keys[SALE], "free:" .. option))
  batch.free[option] = free
  local refusal = way.refusal(sale, free, quantity)
  if refusal then return refusal end

  local place = batch.won + 1
  local number = sale.claims + place
  if place > batch.room then return "busy" end
  if number >= CLAIMS_PER_SALE then return "closed" end
  batch.winners[place], batch.won = claim, place
  way.take(batch, buyer, claim, number, option, quantity)
  return "ok", 0, number, batch.now
end

local function open_batch(way, keys, args, sale, now, ids)
  local batch = {
    keys = keys, sale_id = args[1], product_id = args[2], now = now, sale = sale,
    room = args[3] - (redis.call("GET", keys[BACKLOG]) or 0),
    credentials = (sale.invite_only or sale.email_required or sale.work_bits > 0 or sale.min_account_age > 0)
      and args[8],
    free = { sale.first_free }, winners = {}, won = 0, units = 0,
  }
  local refusal = way.begin(batch, ids)
  batch.refusal = sale_has_closed(sale, now) and "closed" or sale.paused and "paused" or refusal
  return batch
end

local function decide_batch(way, keys, args)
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
  local batch = open_batch(way, keys, args, sale, now, ids)

  local decisions, refusals, checked = {}, {}, 0
  for i = 1, #ids do
    local check_count, option_left_out = byte(notes, 2 * i - 1, 2 * i)
    local limited, check, count, ends, noticed = counters_pass(counters, checked + 1, checked + check_count, now)
    checked = checked + check_count

    local name, remark, number, at = "rate_limited", nil, nil, nil
    if not limited then
      local claim = sub(claims, (i - 1) * CLAIM_SIZE + 1, i * CLAIM_SIZE)
      name, remark, number, at = decide(way, batch, i, ids[i], claim, option_left_out == 1)
    end
    if not number then refusals[name] = (refusals[name] or 0) + 1 end
    decisions[i] = pack("<BBI4I6BI4I6I4", OUTCOME[name], remark or 0, number or 0, at or 0,
      check, count, ends, noticed)
  end

  if batch.won > 0 then way.finish(batch) end
  counters_save(counters)
  for name, count in pairs(refusals) do redis.call("HINCRBY", keys[SALE], "refused:" .. name, decimal(count)) end
  return { now, table.concat(decisions) }
end

register("claim", function(keys, args) return decide_batch(buying, keys, args) end)
register("enter", function(keys, args) return decide_batch(entering, keys, args) end)
