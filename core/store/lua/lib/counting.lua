--[[ Frequency counters: the one place where a request is counted. core/store/counters.c packs the
checks, and reads the windows.

checks   every counter's name (8 bytes), and then for each: caller (1), period in ms (6), limit (4)
window   count (4), end (6): a field of a hash, which lives as long as its longest period

A sale's callers share one hash, so that a batch costs one HMGET and one HSET. Steady traffic would
keep that hash, and every window that has ended in it, for ever. So a large one is renamed to
`older_key`, where it is only read and soon expires.
]]
local COUNTER_SIZE, RULE_SIZE = 8, 11
local UNCOUNTED = "\0\0\0\0\0\0\0\0\0\0"
local WINDOWS_BEFORE_RENAME, SPARE_LIFE_MS = 50000, 1000

local function counters_read(key, older_key, names)
  local windows = redis.call("HMGET", key, unpack(names))
  if not older_key or redis.call("EXISTS", older_key) == 0 then return windows end
  local older = redis.call("HMGET", older_key, unpack(names))
  for i = 1, #names do windows[i] = windows[i] or older[i] end
  return windows
end

local function counters_write(key, older_key, writes, longest)
  redis.call("HSET", key, unpack(writes))
  if redis.call("PTTL", key) >= longest then return end

  redis.call("PEXPIRE", key, decimal(longest + SPARE_LIFE_MS))
  if older_key and redis.call("HLEN", key) >= WINDOWS_BEFORE_RENAME then redis.call("RENAMENX", key, older_key) end
end

-- Counts, then tests, each caller's checks in turn, and stops at that caller's first refusal.
-- Returns the set of callers who are refused, and a window for each check.
local function counters_pass(key, older_key, checks, now)
  local total, refused = #checks / (COUNTER_SIZE + RULE_SIZE), {}
  if total == 0 then return refused, "" end
  local pack, read = struct.pack, struct.unpack
  local names = split(checks, "c8", total)
  local windows = counters_read(key, older_key, names)

  local latest, fresh, writes, written, longest = {}, {}, {}, 0, 0
  local caller, period, limit
  local at = total * COUNTER_SIZE + 1
  for i = 1, total do
    caller, period, limit, at = read("<BI6I4", checks, at)
    if refused[caller] then
      windows[i] = UNCOUNTED
    else
      local name = names[i]
      local window, count, ends = latest[name] or windows[i], 0, 0
      if window then count, ends = read("<I4I6", window) end
      if ends > now then
        count = count + 1
        window = pack("<I4I6", count, ends)
      else
        count = 1
        window = fresh[period] or pack("<I4I6", count, now + period)
        fresh[period] = window
      end
      windows[i], latest[name] = window, window
      writes[written + 1] = name
      writes[written + 2] = window
      written = written + 2
      if period > longest then longest = period end
      if count > limit then refused[caller] = true end
    end
  end
  counters_write(key, older_key, writes, longest)
  return refused, table.concat(windows)
end
