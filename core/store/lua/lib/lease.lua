local LEASE_MS = 3000

-- True if `holder` has the lease. Renewing is a write, and so an fsync: it waits until half is gone.
local function take_lease(key, holder)
  local current = redis.call("GET", key)
  if current and current ~= holder then return false end
  if redis.call("PTTL", key) < LEASE_MS / 2 then redis.call("SET", key, holder, "PX", LEASE_MS) end
  return true
end
