title="Orders committed to SQL, worker running, timed until all are there"
target="1.4 x the baseline's /buy"
baseline=buy

measure() {
  start_shop
  measure_committed
}
