--[[ withdraw: take free units off sale. SQL learns of it through the list, like any claim.
KEYS     1 loaded   2 sale   3 queue   4 backlog   5 work
ARGV     1 sale id   2 product id   3 the claim   4 option   5 quantity
Returns  an outcome
Retry    Takes the units again.
]]
register("withdraw", function(keys, args)
  local sale = sale_open(keys)
  if not sale then return OUTCOME.unavailable end
  local field = "free:" .. args[4]
  if tonumber(redis.call("HGET", keys[SALE], field)) < tonumber(args[5]) then return OUTCOME.not_enough_stock end

  sale_enqueue(keys, sale, args[1], args[2], { args[3] }, now_ms())
  redis.call("HINCRBY", keys[SALE], field, "-" .. args[5])
  return OUTCOME.ok
end)
