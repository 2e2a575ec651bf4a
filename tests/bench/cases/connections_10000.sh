title="Accepted buys, 10,000 connections; the baseline, which cannot take so many, is the shop with 256"
target=none

measure() {
  start_shop
  as_baseline measure_accepted
  stop_server
  start_shop
  CONNECTIONS=10000 measure_accepted
}
