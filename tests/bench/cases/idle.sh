title="The idle shop, with 100 products"
target="under 1% of a core, and under 100 MB in all"
rounds=1

everything() {
  echo "$server"
  pgrep --parent "$server,$(pgrep --parent "$server" --delimiter ,)"
}

cpu_ns() {
  for pid in $(everything); do cat /proc/"$pid"/task/*/schedstat; done | awk '{ sum += $1 } END { printf "%.0f", sum }'
}

measure() {
  copy_shop 100 0
  run_shop
  sleep 2
  before_ns=$(cpu_ns)
  sleep 10
  record percent_of_a_core "($(cpu_ns) - $before_ns) / 100000000"
  # Proportional sizes count a page that processes share once.
  record memory_mb "$(for pid in $(everything); do cat "/proc/$pid/smaps_rollup"; done |
    awk '$1 == "Pss:" { sum += $2 } END { print sum / 1024 }')"
}
