title="A draw of 1,000,000 entrants, from the opening until the status shows the result"
target="under 10 s, with Redis never held for more than 50 ms"
rounds=1
source tests/bench/draws.sh

redis() {
  redis-cli -s "$work/shop/run/redis.sock" "$@"
}

measure() {
  start_shop
  fill_draw 1000000
  redis config set latency-monitor-threshold 1 >/dev/null
  hold_draw
  record seconds "($(now_us) - $opened_us) / 1000000"
  record redis_held_ms "$(redis --json latency latest | jq '[0, .[][3]] | max')"

  api GET "/api/sales/$sale/draw" >"$work/draw.json"
  began_us=$(now_us)
  "$seckill" verify-draw "$work/draw.json" | grep -q 'all 1000000 tickets' || fail "the record is wrong"
  record verify_seconds "($(now_us) - $began_us) / 1000000"
}
