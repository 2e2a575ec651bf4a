title="Entries in a draw, worker running"
target="1.0 x the baseline's /buy"
baseline=buy
source tests/bench/draws.sh

measure() {
  start_shop
  open_draw
  load_buys "/api/sales/$sale/line"
  record_load "$successes"
}
