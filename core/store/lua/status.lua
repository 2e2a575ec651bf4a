--[[ status: a sale as it stands.
KEYS     1 loaded   2 sale
Returns  { outcome, now, the sale's fields and values }
]]
register("status", function(keys)
  local sale, outcome = sale_open(keys)
  if not sale then return { outcome } end
  return { OUTCOME.ok, now_ms(), redis.call("HGETALL", keys[SALE]) }
end, { "no-writes" })

--[[ inspect: a sale and its product's whole list at one instant, for the audit.
KEYS     1 loaded   2 sale   3 queue
ARGV     1 the number of the last claim in SQL
Returns  what status does, and then the entries, unless SQL has every claim of this sale
]]
register("inspect", function(keys, args)
  local sale, outcome = sale_open(keys)
  if not sale then return { outcome } end
  local entries = sale.claims > tonumber(args[1]) and redis.call("LRANGE", keys[QUEUE], 0, -1) or {}
  return { OUTCOME.ok, now_ms(), redis.call("HGETALL", keys[SALE]), entries }
end, { "no-writes" })
