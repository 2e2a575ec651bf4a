-- wrk script, for one connection: buys, reads the order until it is unpaid, and begins again.
-- Prints "waited MS" for each order, counted from its 202. It takes its tokens from the file's end.
local ffi = require("ffi")
ffi.cdef("struct timespec { long seconds, nanoseconds; }; int clock_gettime(int, struct timespec *);")
local CLOCK_MONOTONIC, TOKENS_SIZE = 1, 500000

local function now_ms()
  local time = ffi.new("struct timespec")
  ffi.C.clock_gettime(CLOCK_MONOTONIC, time)
  return tonumber(time.seconds) * 1000 + tonumber(time.nanoseconds) / 1e6
end

local tokens, headers, order, accepted_ms

function init(args)
  tokens = assert(io.open(args[1]))
  tokens:seek("end", -TOKENS_SIZE)
  tokens:read()
end

function request()
  if order then return wrk.format("GET", "/api/orders/" .. order, headers) end
  headers = { Authorization = "Bearer " .. tokens:read() }
  return wrk.format("POST", wrk.path, { Authorization = headers.Authorization }, '{"quantity":1}')
end

function response(status, _, body)
  if status == 202 then
    order, accepted_ms = body:match('"id":"(%w+)"'), now_ms()
  elseif body:find('"state":"unpaid"') then
    print("waited " .. now_ms() - accepted_ms)
    order = nil
  end
end

function delay() return 1 end
