-- The worker's side of the lists. These run at `maxmemory` too, which is when draining matters most.
local LEASE, LIST, WAITING, PRODUCTS = 1, 2, 3, 4
local ENTRIES_A_READ = 256

local function forget_if_empty(keys, product_id)
  if redis.call("EXISTS", keys[LIST]) == 1 then return false end
  redis.call("DEL", keys[WAITING])
  redis.call("SREM", keys[PRODUCTS], product_id)
  return true
end

--[[ survey: whether a tag is loaded, and which of its products have work.
KEYS     1 loaded   2 work
Returns  { 1 or 0, product ids }
]]
register("survey", function(keys)
  return { redis.call("EXISTS", keys[1]), redis.call("SMEMBERS", keys[2]) }
end, { "no-writes" })

--[[ peek: read the head of a product's list, and leave it there.
KEYS     1 lease   2 queue   3 backlog   4 work
ARGV     1 worker   2 product id   3 how many claims are wanted
Returns  whole entries, until they hold that many; none if another worker has the lease
]]
register("peek", function(keys, args)
  if forget_if_empty(keys, args[2]) or not take_lease(keys[LEASE], args[1]) then return {} end
  local entries, wanted = {}, tonumber(args[3])
  repeat
    local more = redis.call("LRANGE", keys[LIST], #entries, #entries + ENTRIES_A_READ - 1)
    for _, entry in ipairs(more) do
      entries[#entries + 1] = entry
      wanted = wanted - math.max(1, math.floor(#entry / CLAIM_SIZE) - 1) -- The header is about one claim long.
      if wanted <= 0 then return entries end
    end
  until #more < ENTRIES_A_READ
  return entries
end, { "allow-oom" })

--[[ trim: drop what SQL has committed from the head of a product's list.
KEYS     1 lease   2 queue   3 backlog   4 work
ARGV     1 worker   2 product id   3 the head entry, as it was read   4 whole entries   5 claims
         6 what is left of the next entry, if it was begun   7, 8 the last entry that was read: place, bytes
Returns  1 if the list may hold more, else 0
Retry    Safe: with other entries, or without the lease, nothing is dropped.
]]
register("trim", function(keys, args)
  if not take_lease(keys[LEASE], args[1]) or redis.call("LINDEX", keys[LIST], 0) ~= args[3] then return 1 end
  -- An older copy of Redis may have the same head, and behind it claims that SQL has never seen.
  if redis.call("LINDEX", keys[LIST], args[7]) ~= args[8] then return 1 end
  redis.call("LTRIM", keys[LIST], args[4], -1)
  if args[6] ~= "" then redis.call("LSET", keys[LIST], 0, args[6]) end
  redis.call("DECRBY", keys[WAITING], args[5])
  return forget_if_empty(keys, args[2]) and 0 or 1
end, { "allow-oom" })

--[[ backlog: how much waits in a product's list.
KEYS     1 lease   2 queue   3 backlog
Returns  { claims, the head entry, now }
]]
register("backlog", function(keys)
  return { redis.call("GET", keys[WAITING]), redis.call("LINDEX", keys[LIST], 0), now_ms() }
end, { "no-writes" })
