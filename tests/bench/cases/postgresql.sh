title="Orders committed to PostgreSQL, on the same machine"
target=none
baseline=buy

measure() {
  start_outside_servers
  copy_shop
  "$seckill" move "$(outside_url database)" --dir "$work/shop" >/dev/null
  run_shop
  measure_committed
  stop_server
  stop_outside_servers
}
