-- Redis keeps the writes of a function that fails midway, so each one decides first, then writes.

local function register(name, callback, flags)
  redis.register_function({ function_name = PREFIX .. name, callback = callback, flags = flags or {} })
end

local function now_ms()
  local time = redis.call("TIME")
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

-- Lua's own conversion keeps only 14 digits.
local function decimal(number)
  return string.format("%d", number)
end

-- The first `count` strings of one form, such as "c6", in half the time of cutting each by itself.
local function split(bytes, form, count)
  local strings = { struct.unpack(string.rep(form, count), bytes) }
  strings[count + 1] = nil
  return strings
end
