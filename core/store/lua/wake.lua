--[[ wake: tell the workers that there is work in SQL.
KEYS     1 work, only to name a node
Returns  { ok }
]]
register("wake", function()
  redis.call("PUBLISH", WAKE_CHANNEL, 0)
  return { OUTCOME.ok }
end)
