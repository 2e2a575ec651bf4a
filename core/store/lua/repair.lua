--[[ progress: how far Redis has come with some sales, to be held against SQL.
KEYS     the sales
Returns  for each: { epoch, claims, effects, loading }, each nil where it is missing
]]
register("progress", function(keys)
  local answers = {}
  for i, key in ipairs(keys) do answers[i] = redis.call("HMGET", key, "epoch", "claims", "effects", "loading") end
  return answers
end, { "no-writes" })

local function lease_sale(lease, sale, worker)
  local moved_at = redis.call("HGET", sale, "loading")
  if moved_at and now_ms() - moved_at < LEASE_MS and redis.call("GET", lease) ~= worker then return false end
  return take_lease(lease, worker)
end

--[[ lease: take or keep the right to rebuild some sales. A load keeps it for as long as it moves.
KEYS     for each sale: its lease, then itself
ARGV     1 worker
Returns  for each: 1 if the worker has it, else 0
]]
register("lease", function(keys, args)
  local answers = {}
  for i = 1, #keys, 2 do answers[#answers + 1] = lease_sale(keys[i], keys[i + 1], args[1]) and 1 or 0 end
  return answers
end, { "allow-oom" })

--[[ mark: note that a worker's pass over all sales has begun for a tag, and later that it has ended.
KEYS     1 loaded   2 passes
ARGV     1 worker   2 "begin" | "end"
Keeps    A Redis that was emptied during the pass has lost its beginning, and stays unmarked.
]]
register("mark", function(keys, args)
  if args[2] == "begin" then
    redis.call("SADD", keys[2], args[1])
  elseif redis.call("SISMEMBER", keys[2], args[1]) == 1 then
    redis.call("SET", keys[1], "1")
    redis.call("DEL", keys[2])
  end
end)
