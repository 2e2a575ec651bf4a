title="Accepted buys, a new connection for each"
target=none
baseline=buy
buy_script=tests/bench/buys.lua
export CLOSE=1

measure() {
  start_shop
  measure_accepted
}
