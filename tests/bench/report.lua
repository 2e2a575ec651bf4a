-- wrk script: adds one line of totals to the script named by WRK_SCRIPT, if there is one.
-- It looks at no reply, which would slow wrk down.
local script = os.getenv("WRK_SCRIPT") or ""
if script ~= "" then dofile(script) end

function done(summary, latency)
  print(("totals %d %d %d %d"):format(
    summary.requests, summary.errors.status, summary.duration, latency:percentile(99)))
end
