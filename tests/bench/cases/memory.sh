title="Memory of the largest rush process, over a million buys"
target="under 20 MB, and flat"
rounds=1

rush_memory_kb() {
  for pid in $(pids rush); do awk '$1 == "VmRSS:" { print $2 }' "/proc/$pid/status"; done |
    sort -n | tail -n 1
}

measure() {
  start_shop
  sale=$(open_sale '{"price":100,"stock":500000}')
  for ((sent = 0; sent < 1000000; sent += successes + refusals)); do
    load_buys "/api/sales/$sale/orders"
    ((sent)) || record first_mb "$(rush_memory_kb) / 1024"
  done
  record last_mb "$(rush_memory_kb) / 1024"
  record requests "$sent"
}
