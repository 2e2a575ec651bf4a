title="Accepted buys, worker stopped"
target="1.7 x the baseline's /buy, with 0.6 x its p99"
baseline=buy

measure() {
  start_shop
  measure_accepted
}
