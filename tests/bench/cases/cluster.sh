title="Accepted buys on a Redis Cluster of three primaries with replicas, on the same machine"
target=none
baseline=buy

measure() {
  start_outside_servers
  start_shop --set "redis.url=$(outside_url redis)"
  measure_accepted
  stop_server
  stop_outside_servers
}
