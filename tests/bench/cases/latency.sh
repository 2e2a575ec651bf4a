title="From the 202 to unpaid, at 1,000 buys a second"
target="p99 under 100 ms"

measure() {
  start_shop
  open_big_sale
  wrk -t1 -c1 -d"$DURATION_S"s -s tests/bench/probe.lua "$url/api/sales/$sale/orders" -- "$work/tokens" |
    sed -n 's/^waited //p' | sort -g >"$work/waits" &
  prober=$!
  CONNECTIONS=100 DELAY_MS=98 buy_script=tests/bench/buys.lua load_buys "/api/sales/$sale/orders"
  wait "$prober"
  probes=$(wc -l <"$work/waits")
  record per_second "($successes + $probes) * 1000000 / $took_us"
  record p50_ms "$(sed -n "$((probes / 2))p" "$work/waits")"
  record p99_ms "$(sed -n "$(((probes * 99 + 99) / 100))p" "$work/waits")"
}
