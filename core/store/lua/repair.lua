--[[ lease: take or keep the right to rebuild a sale. A load keeps it for as long as it moves.
KEYS     1 lease   2 sale
ARGV     1 worker
Returns  1 if the worker has it, else 0
]]
register("lease", function(keys, args)
  local moved_at = redis.call("HGET", keys[2], "loading")
  if moved_at and now_ms() - moved_at < LEASE_MS and redis.call("GET", keys[1]) ~= args[1] then return 0 end
  return take_lease(keys[1], args[1]) and 1 or 0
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
