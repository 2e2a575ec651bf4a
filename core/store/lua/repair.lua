--[[ lease: take or keep the right to rebuild sales.
KEYS     1 lease
ARGV     1 worker
Returns  1 if the worker has it, else 0
]]
register("lease", function(keys, args)
  return take_lease(keys[1], args[1]) and 1 or 0
end, { "allow-oom" })

--[[ mark: note that a pass over all sales has begun for a tag, and later that it has ended.
KEYS     1 loaded   2 pass
ARGV     1 "begin" | "end"
Keeps    A Redis that was emptied during the pass has lost its beginning, and stays unmarked.
]]
register("mark", function(keys, args)
  if args[1] == "begin" then
    redis.call("SET", keys[2], "1")
  elseif redis.call("DEL", keys[2]) == 1 then
    redis.call("SET", keys[1], "1")
  end
end)
