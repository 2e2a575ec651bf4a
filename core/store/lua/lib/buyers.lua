--[[ The packed records. core/shop/claim.c writes claims and reads entries.

claim    buyer (6 bytes), hash of the idempotency key (8), kind (1), option (1), quantity (4)
entry    sale (6), epoch (6), first number (4), time (6), then claims
receipt  number (4), time (6), then the claim

A sale's `buyers` hash has one field for each buyer: the units held (4), then the first receipt.
So a rush reads and writes one field a buyer. Each later receipt has two fields of its own: one
under the buyer and key, for a retry, and one under its number, for reading the order. An entry in the
line and an invitation are fields too: see waiting.lua and gates.lua.
]]
local CLAIM_SIZE, BUYER_SIZE, HELD_SIZE, NUMBER_SIZE, STAMP_SIZE = 20, 6, 4, 4, 10
local BUYER_AND_KEY_SIZE = 14
local NO_KEY = "\0\0\0\0\0\0\0\0"

-- Reads through `records` and collects its writes, so that a batch costs one HMGET and one HSET.
-- Also returns what it found for each id, by place.
local function buyers_open(key, ids)
  local records, found = {}, redis.call("HMGET", key, unpack(ids))
  for i = 1, #ids do
    if found[i] then records[ids[i]] = found[i] end
  end
  return { key = key, records = records, writes = {}, written = 0 }, found
end

local function buyers_put(buyers, field, value)
  local writes, size = buyers.writes, buyers.written
  buyers.records[field], buyers.written = value, size + 2
  writes[size + 1] = field
  writes[size + 2] = value
end

local function buyers_save(buyers)
  if buyers.writes[1] then redis.call("HSET", buyers.key, unpack(buyers.writes)) end
end

local function buyers_held(buyers, buyer)
  local record = buyers.records[buyer]
  return record and struct.unpack("<I4", record) or 0
end

local function buyers_add_held(buyers, buyer, units)
  local first_receipt = string.sub(buyers.records[buyer] or "", HELD_SIZE + 1)
  buyers_put(buyers, buyer, struct.pack("<I4", buyers_held(buyers, buyer) + units) .. first_receipt)
end

local function field_of_number(number)
  return struct.pack("<I4", number)
end

local function field_of_key(claim)
  local field = string.sub(claim, 1, BUYER_AND_KEY_SIZE)
  return string.sub(field, BUYER_SIZE + 1) ~= NO_KEY and field
end

local function first_bought_at(record)
  return #record > HELD_SIZE and struct.unpack("<I6", record, HELD_SIZE + NUMBER_SIZE + 1)
end

-- True if it is the buyer's first.
local function buyers_add_receipt(buyers, buyer, claim, number, at, units)
  local record = buyers.records[buyer]
  if not record or #record == HELD_SIZE then
    local held = record and buyers_held(buyers, buyer) + units or units
    buyers_put(buyers, buyer, struct.pack("<I4I4I6c20", held, number, at, claim))
    return true
  end
  local receipt, key_field = struct.pack("<I4I6c20", number, at, claim), field_of_key(claim)
  buyers_add_held(buyers, buyer, units)
  buyers_put(buyers, field_of_number(number), receipt)
  if key_field then buyers_put(buyers, key_field, receipt) end
end

-- The receipt of an earlier claim with the same buyer and key, if there is one.
local function buyers_find_receipt(buyers, buyer, claim)
  local key_field = field_of_key(claim)
  if not key_field then return nil end
  local first = string.sub(buyers.records[buyer], HELD_SIZE + 1)
  if field_of_key(string.sub(first, STAMP_SIZE + 1)) == key_field then return first end
  return buyers.records[key_field] or redis.call("HGET", buyers.key, key_field)
end
