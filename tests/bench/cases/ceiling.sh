title="Buys that are refused after every check in memory, with no call to Redis"
target="none: no buy can be faster"
baseline=buy

measure() {
  start_shop
  load_buys /api/sales/999999999999999/orders # No sale can have this id.
  record_load "$refusals"
}
