title="Accepted buys, worker stopped"
target="1.25 x the baseline's /buy, with p99 no higher"
baseline=buy

measure() {
  start_shop
  sale=$(open_sale '{"price":100,"stock":100000000,"per_buyer":1}')
  kill -STOP "$(pids worker)"
  load_buys "/api/sales/$sale/orders"
  record_load "$successes"
}
