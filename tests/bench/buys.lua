-- wrk script: as the baseline's buy.lua, in other shapes.
--   PRODUCTS=N   spread over the first sales of products 1 to N
--   BROWSER=1    the cookie and a browser's headers, in place of a bearer token
--   CLOSE=1      a new connection for each request
--   DELAY_MS=N   each connection waits so long before its next request
local BROWSER_HEADERS = table.concat({
  "User-Agent: Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
    .. "Chrome/140.0.0.0 Mobile Safari/537.36",
  'sec-ch-ua: "Chromium";v="140", "Not=A?Brand";v="24"',
  "sec-ch-ua-mobile: ?1",
  'sec-ch-ua-platform: "Android"',
  "Accept: */*",
  "Accept-Encoding: gzip, deflate, br, zstd",
  "Accept-Language: zh-CN,zh;q=0.9,en;q=0.8",
  "Sec-Fetch-Site: same-origin",
  "Sec-Fetch-Mode: cors",
  "Sec-Fetch-Dest: empty",
  "Origin: http://HOST",
  "Referer: http://HOST/sale?id=10001",
  "",
}, "\r\n")

local products, delay_ms = tonumber(os.getenv("PRODUCTS")), tonumber(os.getenv("DELAY_MS"))
local tokens, head
local sent = 0

function init(args)
  tokens = assert(io.open(args[1]))
  local host = wrk.host .. ":" .. wrk.port
  head = " HTTP/1.1\r\nHost: " .. host .. "\r\nContent-Type: application/json\r\nContent-Length: 14\r\n"
  if os.getenv("CLOSE") then head = head .. "Connection: close\r\n" end
  if os.getenv("BROWSER") then head = head .. BROWSER_HEADERS:gsub("HOST", host) end
  -- The baseline knows only bearer tokens.
  head = head .. (os.getenv("BROWSER") and wrk.path ~= "/buy" and "Cookie: session=" or "Authorization: Bearer ")
end

function request()
  sent = sent + 1
  local token = tokens:read() or (tokens:seek("set") and tokens:read())
  local path = products and "/api/sales/" .. math.random(products) .. "0001/orders" or wrk.path
  return "POST " .. path .. head .. token .. "\r\nIdempotency-Key: buy-" .. sent .. '\r\n\r\n{"quantity":1}'
end

if delay_ms then
  function delay() return math.random(0, 2 * delay_ms) end
end
