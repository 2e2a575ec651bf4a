-- wrk script: sends each token's request until every one has had a reply that matches.
--   wrk -t1 -c256 -d10m -s everybody.lua URL -- TOKENS_FILE METHOD PATTERN
-- A reply names its ticket, which tells the repliers apart.
local tokens, head, tail, pattern
local missing, answered = 0, {}

function init(args)
  tokens, pattern = assert(io.open(args[1])), args[3]
  for _ in tokens:lines() do missing = missing + 1 end
  head = ("%s %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer "):format(args[2], wrk.path, wrk.host)
  tail = args[2] == "POST" and '\r\nContent-Length: 14\r\n\r\n{"quantity":1}' or "\r\n\r\n"
end

function request()
  return head .. (tokens:read() or (tokens:seek("set") and tokens:read())) .. tail
end

function response(_, _, body)
  local ticket = body:find(pattern) and body:match('"ticket":"(%x+)"')
  if not ticket or answered[ticket] then return end
  answered[ticket], missing = true, missing - 1
  if missing == 0 then os.exit(0) end
end

function done()
  print(missing .. " had no such reply")
  os.exit(1)
end
