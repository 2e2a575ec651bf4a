--[[ Frequency counters: the one place where a request is counted. core/store/counters.c packs the
checks, and reads the windows.

checks   every counter's name (8 bytes); then for each: caller (1), period in ms (6), limit (4), by receipt (1)
window   count (4), end (6): a field of a hash, which lives as long as its longest period

A sale's callers share one hash, so that a batch costs one HMGET and one HSET. Steady traffic would
keep that hash, and every window that has ended in it, for ever. So a large one is renamed to
`older_key`, where it is only read and soon expires.

A check "by receipt" counts one buyer's buys. If the buy that opens its window wins that buyer's
first receipt, the window is not written: the receipt's time says the same.
]]
local COUNTER_SIZE, RULE_SIZE = 8, 12
local UNCOUNTED = "\0\0\0\0\0\0\0\0\0\0"
local WINDOWS_BEFORE_RENAME, SPARE_LIFE_MS = 50000, 1000

local function read_windows(key, older_key, names)
  local windows = redis.call("HMGET", key, unpack(names))
  if not older_key or redis.call("EXISTS", older_key) == 0 then return windows end
  local older = redis.call("HMGET", older_key, unpack(names))
  for i = 1, #names do windows[i] = windows[i] or older[i] end
  return windows
end

--[[ Counts, then tests, each caller's checks in turn, and stops at that caller's first refusal.
`records` has each caller's record as a buyer. Returns
  windows   one for each check
  refused   true for each caller who is
  opened    for a caller, the check by receipt whose window it has just opened
]]
local function counters_count(key, older_key, checks, now, records)
  local pack, read, total = struct.pack, struct.unpack, #checks / (COUNTER_SIZE + RULE_SIZE)
  local names = split(checks, "c8", total)
  local windows = total > 0 and read_windows(key, older_key, names) or {}
  local latest, refused, opened, longest, fresh_period, fresh_window = {}, {}, {}, 0, nil, nil

  for i = 1, total do
    local caller, period, limit, by_receipt = read("<BI6I4B", checks, total * COUNTER_SIZE + (i - 1) * RULE_SIZE + 1)
    if refused[caller] then
      windows[i], names[i] = UNCOUNTED, false
    else
      local window, count, ends = latest[names[i]] or windows[i], 0, 0
      if window then count, ends = read("<I4I6", window) end
      local bought_at = by_receipt == 1 and records[caller] and first_bought_at(records[caller])
      if bought_at and bought_at >= ends then count, ends = 1, bought_at + period end

      if ends > now then
        count = count + 1
        window = pack("<I4I6", count, ends)
      else
        if period ~= fresh_period then fresh_period, fresh_window = period, pack("<I4I6", 1, now + period) end
        count, window = 1, fresh_window
        if by_receipt == 1 then opened[caller] = i end
      end
      windows[i], latest[names[i]] = window, window
      if period > longest then longest = period end
      if count > limit then refused[caller] = true end
    end
  end
  return { names = names, windows = windows, refused = refused, opened = opened, longest = longest }
end

-- For a caller who has won a first receipt.
local function counters_leave_to_receipt(counters, caller)
  local check = counters.opened[caller]
  if check then counters.names[check] = false end
end

local function counters_save(counters, key, older_key)
  local names, windows, writes, size = counters.names, counters.windows, {}, 0
  for i = 1, #names do
    if names[i] then
      writes[size + 1] = names[i]
      writes[size + 2] = windows[i]
      size = size + 2
    end
  end
  if size == 0 then return end
  redis.call("HSET", key, unpack(writes))
  if redis.call("PTTL", key) >= counters.longest then return end

  redis.call("PEXPIRE", key, decimal(counters.longest + SPARE_LIFE_MS))
  if older_key and redis.call("HLEN", key) >= WINDOWS_BEFORE_RENAME then redis.call("RENAMENX", key, older_key) end
end
