--[[ add_traffic: add one process's counts to the shop's.
KEYS     1 traffic   2 the number of this process's last report
ARGV     1 the number of this report   2... names and amounts
Retry    Safe for an hour: a report that has been added is passed over.
]]
local REMEMBERED_MS = 3600000

register("add_traffic", function(keys, args)
  if redis.call("SET", keys[2], args[1], "PX", REMEMBERED_MS, "GET") == args[1] then return end
  for i = 2, #args, 2 do redis.call("HINCRBY", keys[1], args[i], args[i + 1]) end
end, { "allow-oom" })

--[[ traffic: the counts of all processes.
KEYS     1 traffic
Returns  names and amounts
]]
register("traffic", function(keys)
  return redis.call("HGETALL", keys[1])
end, { "no-writes" })
