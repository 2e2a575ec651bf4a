--[[ Frequency counters: the one place where a request is counted.

check    counter (8 bytes), period in ms (6), limit (4), monitors (1)
window   count (4), end (6): a field of a hash, which lives as long as its longest period

A sale's callers share one hash, so that a batch costs one HMGET and one HSET. Steady traffic would
keep that hash, and every window that has ended in it, for ever. So a large one is renamed to
`older_key`, where it is only read and soon expires.
]]
local CHECK_SIZE, COUNTER_SIZE = 19, 8
local WINDOWS_BEFORE_RENAME, SPARE_LIFE_MS = 50000, 1000

local function counters_open(key, checks, older_key)
  local names, windows, sub = {}, {}, string.sub
  for i = 1, #checks / CHECK_SIZE do
    local at = (i - 1) * CHECK_SIZE
    names[i] = sub(checks, at + 1, at + COUNTER_SIZE)
  end
  if names[1] then
    local found = redis.call("HMGET", key, unpack(names))
    local older = older_key and redis.call("EXISTS", older_key) == 1 and redis.call("HMGET", older_key, unpack(names))
    for i = 1, #names do
      local window = found[i] or older and older[i]
      if window then windows[names[i]] = window end
    end
  end
  return {
    key = key, older_key = older_key, checks = checks, names = names, windows = windows,
    writes = {}, written = 0, fresh = {}, longest = 0,
  }
end

-- Counts, then tests, checks `first` to `last`, and stops at a refusal. Returns whether it refused;
-- the position, count and end of the check that refused or else has the longest period; and a bit
-- for each monitoring check that has just been exceeded.
local function counters_pass(counters, first, last, now)
  local windows, writes = counters.windows, counters.writes
  local shown, shown_count, shown_end, shown_period, noticed = 0, 0, 0, -1, 0
  for i = first, last do
    local name = counters.names[i]
    local period, limit, monitors = struct.unpack("<I6I4B", counters.checks, (i - 1) * CHECK_SIZE + COUNTER_SIZE + 1)
    local window, count, ends = windows[name], 0, 0
    if window then count, ends = struct.unpack("<I4I6", window) end
    if ends <= now then
      count, ends = 1, now + period
      window = counters.fresh[period]
      if not window then
        window = struct.pack("<I4I6", count, ends)
        counters.fresh[period] = window
      end
    else
      count = count + 1
      window = struct.pack("<I4I6", count, ends)
    end

    local size = counters.written
    windows[name], counters.written = window, size + 2
    writes[size + 1] = name
    writes[size + 2] = window
    if period > counters.longest then counters.longest = period end
    if count > limit then
      if monitors == 0 then return true, i - first, count, ends, noticed end
      if count == limit + 1 then noticed = noticed + 2 ^ (i - first) end
    end
    if period > shown_period then shown, shown_count, shown_end, shown_period = i - first, count, ends, period end
  end
  return false, shown, shown_count, shown_end, noticed
end

local function counters_save(counters)
  local key, older_key = counters.key, counters.older_key
  if not counters.writes[1] then return end
  redis.call("HSET", key, unpack(counters.writes))
  if redis.call("PTTL", key) >= counters.longest then return end

  redis.call("PEXPIRE", key, string.format("%d", counters.longest + SPARE_LIFE_MS))
  if older_key and redis.call("HLEN", key) >= WINDOWS_BEFORE_RENAME then redis.call("RENAMENX", key, older_key) end
end
