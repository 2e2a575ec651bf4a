title="Sale status"
target="0.7 x the baseline's /return"
baseline="return"

measure() {
  start_shop
  load "/api/sales/$(open_sale '{"price":100,"stock":500}')"
  record_load "$successes"
}
