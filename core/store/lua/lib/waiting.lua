--[[ What Redis knows of a sale's lines: how many wait for each option, and who has entered.

The lines themselves are in SQL. Redis moves them along by two marks in the product's list, each
of which reaches SQL after every entrant who came before it.
]]
local function field_of_entrant(buyer)
  return buyer .. "e"
end

-- The units that an entrant asks for count against the cap, so the turn cannot meet a full one.
local function line_add_entrant(buyers, buyer, claim, number, at, units)
  buyers_put(buyers, field_of_entrant(buyer), struct.pack("<I4I6c20", number, at, claim))
  buyers_add_held(buyers, buyer, units)
end

local function mark_of(kind, option, quantity)
  return struct.pack("<I6c8BBI4", 0, NO_KEY, kind, option, quantity)
end

-- Adds differences, by option, to the counts of those who wait.
local function line_count(sale_key, differences)
  local total = 0
  for option, difference in pairs(differences) do
    redis.call("HINCRBY", sale_key, "waiting:" .. option, decimal(difference))
    total = total + difference
  end
  if total ~= 0 then redis.call("HINCRBY", sale_key, "waiting", decimal(total)) end
end

-- Ends the entries of a draw that has opened. SQL ignores the mark if the opening has moved since,
-- so all news from SQL clears `freeze_queued`. A mark too many does no harm.
local function line_freeze(keys, sale, sale_id, product_id, now)
  if sale.draw ~= "entering" or now < sale.opens_at or sale_has_closed(sale, now) then return end
  if redis.call("HGET", keys[SALE], "freeze_queued") == "1" then return end
  sale_enqueue(keys, sale, sale_id, product_id, { mark_of(KIND.freeze, 1, 1) }, now, "freeze_queued", "1")
end

-- Takes the free units of each option that has people waiting, as a buyer would. Every function
-- that frees a unit or adds an entrant ends with this, so no request can get in between.
local function line_hand_over(keys, sale_id, product_id, now)
  if tonumber(redis.call("HGET", keys[SALE], "waiting") or 0) == 0 then return end
  local sale = sale_read(keys[SALE])
  if sale.paused or sale_has_closed(sale, now) or (sale.mode == "draw" and sale.draw ~= "drawn") then return end
  if sale.claims + sale.options >= CLAIMS_PER_SALE then return end

  local marks = {}
  for option = 1, sale.options do
    local free, waiting = unpack(redis.call("HMGET", keys[SALE], "free:" .. option, "waiting:" .. option))
    if tonumber(free) > 0 and tonumber(waiting or 0) > 0 then
      marks[#marks + 1] = mark_of(KIND.hand_over, option, tonumber(free))
      redis.call("HSET", keys[SALE], "free:" .. option, "0")
      redis.call("HINCRBY", keys[SALE], "unpaid", free)
    end
  end
  if marks[1] then sale_enqueue(keys, sale, sale_id, product_id, marks, now) end
end
