title="Orders committed to SQL, worker running, timed until the list is empty"
target="1.0 x the baseline's /buy"
baseline=buy

is_drained() {
  [[ $(redis-cli -s "$work/shop/run/redis.sock" exists "sk:{1}:queue:1") == 0 ]]
}

measure() {
  start_shop
  sale=$(open_sale '{"price":100,"stock":100000000,"per_buyer":1}')
  load_buys "/api/sales/$sale/orders"
  wait_until is_drained
  drained_us=$(now_us)

  orders=$(api GET "/api/merchant/sales/$sale" | jq .figures.orders)
  ((orders >= successes)) || fail "$successes buys were accepted, but there are $orders orders"
  record_load "$successes" $((drained_us - began_us))
}
