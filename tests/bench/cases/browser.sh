title="Accepted buys, with the cookie and a browser's headers"
target=none
baseline=buy
buy_script=tests/bench/buys.lua
export BROWSER=1

measure() {
  start_shop
  measure_accepted
}
