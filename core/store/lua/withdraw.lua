--[[ withdraw: take free units off sale. SQL learns of it through the list, like any claim.
KEYS     1 loaded   2 sale   3 queue   4 backlog   5 work   6 buyers
ARGV     1 sale id   2 product id   3 the claim   4 option   5 quantity
Returns  an outcome
Retry    Safe with an idempotency key. SQL keeps the key too, but only if this answers in time.
]]
register("withdraw", function(keys, args)
  local sale = sale_open(keys)
  if not sale then return OUTCOME.unavailable end
  local key = field_of_key(args[3])
  local earlier = key and redis.call("HGET", keys[BUYERS], key .. "w")
  if earlier then return earlier == args[3] and OUTCOME.ok or OUTCOME.idempotency_mismatch end
  local field = "free:" .. args[4]
  if tonumber(redis.call("HGET", keys[SALE], field)) < tonumber(args[5]) then return OUTCOME.not_enough_stock end

  sale_enqueue(keys, sale, args[1], args[2], { args[3] }, now_ms())
  redis.call("HINCRBY", keys[SALE], field, "-" .. args[5])
  if key then redis.call("HSET", keys[BUYERS], key .. "w", args[3]) end
  return OUTCOME.ok
end)
