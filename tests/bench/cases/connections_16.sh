title="Accepted buys, 16 connections"
target=none
baseline=buy
CONNECTIONS=16

measure() {
  start_shop
  measure_accepted
}
