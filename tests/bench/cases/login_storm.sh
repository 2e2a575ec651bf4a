title="Accepted buys during a login storm; the baseline is the shop without one"
target="0.8 x"

measure() {
  start_shop
  as_baseline measure_accepted
  stop_server

  start_shop
  cat >"$work/login.lua" <<LUA
wrk.method = "POST"
wrk.body = '{"name":"merchant","password":"$password"}'
LUA
  wrk -t1 -c200 -d$((DURATION_S + 1))s --timeout 30s -s "$work/login.lua" "$url/api/sessions" >/dev/null &
  storm=$!
  measure_accepted
  wait "$storm"
}
