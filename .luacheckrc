std = "lua51"
max_line_length = 120

-- Redis gets one library: constants from C, then lua/lib/, then the functions. So each file sees
-- the top-level locals of the first two.
local function names_in(command, pattern)
  local names = {}
  for name in io.popen(command):read("*a"):gmatch(pattern) do
    if name ~= "function" then names[#names + 1] = name end
  end
  return names
end

local shared = names_in(
  "grep -ohP 'local \\K[A-Z_]+' core/store/lua_library.c;"
    .. "grep -rohP --include='*.lua' '^local (function )?\\K[\\w, ]+' core/*/lua/lib",
  "[%w_]+"
)
local unused_here = {}
for index, name in ipairs(shared) do unused_here[index] = "2[13]1/" .. name end

stds.redis = { read_globals = { "redis", "struct", "cjson", "cmsgpack", "bit" } }
stds.shared = { read_globals = shared }
files["core"] = { std = "+redis+shared" }
files["core/*/lua/lib"] = { ignore = unused_here }

files["tests/bench"] = {
  std = "+redis",
  globals = { "init", "request", "response", "delay", "done" },
  read_globals = { "wrk", "ARGV" },
}
