--[[ freeze: end the entries of a draw whose time has come, when no late entrant has done so.
KEYS     1 loaded   2 sale   3 queue   4 backlog   5 work
ARGV     1 sale id   2 product id
Retry    Safe.
]]
register("freeze", function(keys, args)
  local sale = sale_open(keys)
  if sale then line_freeze(keys, sale, args[1], args[2], now_ms()) end
end, { "allow-oom" })

--[[ entrant: find a buyer's standing entry.
KEYS     1 loaded   2 sale   3 buyers
ARGV     1 buyer id
Returns  { ok, its receipt } | { not_found } | { unavailable }, while the sale's state is missing
]]
register("entrant", function(keys, args)
  if not sale_open(keys) then return { OUTCOME.unavailable } end
  local receipt = redis.call("HGET", keys[3], field_of_entrant(struct.pack("<I6", args[1])))
  return { receipt and OUTCOME.ok or OUTCOME.not_found, receipt }
end, { "no-writes" })
