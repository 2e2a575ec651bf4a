#!/usr/bin/env bash
# What the cases of the benchmark are made of. One server runs at a time, at $url.
# shellcheck disable=SC2034,SC2119,SC2120,SC2154 # It shares variables and calls with run and the cases.

seckill=$PWD/build/bin/seckill
server=''
password=bench-$RANDOM$RANDOM$RANDOM

fail() {
  echo "$*" >&2
  exit 1
}

now_us() {
  echo "${EPOCHREALTIME/[.,]/}"
}

# wait_until COMMAND...
wait_until() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    ((SECONDS < deadline)) || fail "waited in vain for: $*"
    sleep 0.02
  done
}

# record NAME EXPRESSION: one figure of this round, for the server that runs.
record() {
  echo "${column:-$side}/$1 $(awk "BEGIN { print $2 }")" >>"$work/figures"
}

# Below the range that the kernel hands out.
free_port() {
  local port=$((20000 + RANDOM % 10000))
  while grep -qs "$(printf ':%04X ' $port)" /proc/net/tcp /proc/net/tcp6; do ((port++)); done
  echo $port
}

is_ready() {
  kill -0 "$server" 2>/dev/null || fail "$(cat "$work/server.log")"
  url=$(sed -n 's/^ready: //p' "$work/server.log")
  [[ $url ]]
}

# start_server shop|baseline COMMAND...
start_server() {
  side=$1
  : >"$work/server.log"
  "${@:2}" >"$work/server.log" 2>&1 &
  server=$!
  wait_until is_ready
}

stop_server() {
  if [[ $server ]]; then kill "$server" 2>/dev/null && wait "$server"; fi
  server=''
}

# api METHOD PATH [BODY], as the merchant.
api() {
  curl --silent --insecure --show-error --fail-with-body --noproxy '*' --request "$1" "$url$2" \
    ${merchant:+--header "Authorization: Bearer $merchant"} ${3:+--json "$3"}
}

# copy_shop [PRODUCTS ORDERS]: a fresh copy of the shop that make_buyers left, perhaps filled.
copy_shop() {
  rm -rf "$work/shop"
  if [[ -d $work/pristine ]]; then cp -a "$work/pristine" "$work/shop"; fi
  if (($#)); then
    "${seckill%/*}/seckill-seed" "$work/shop" "$@"
    rm -rf "$work/shop/redis"
  fi
  sync
}

# start_shop [OPTION...], on a fresh copy.
start_shop() {
  copy_shop
  run_shop "$@"
}

run_shop() {
  start_server shop "$seckill" run --dir "$work/shop" --port "$(free_port)" \
    --set nginx.requests_per_second=1000000 "$@"
}

# add_user ROLE: an account named for its role. Prints its token.
add_user() {
  "$seckill" user add "$1" --role "$1" --dir "$work/shop" <<<"$password" >/dev/null
  api POST /api/sessions "{\"name\":\"$1\",\"password\":\"$password\"}" | jq -r .token
}

make_buyers() {
  start_shop
  "$seckill" buyers "$BUYERS" --dir "$work/shop" | shuf >"$work/tokens"
  merchant=$(add_user merchant)
  admin=$(add_user admin)
  stop_server
  mv "$work/shop" "$work/pristine"
}

# open_sale TERMS: prints the sale's id.
open_sale() {
  local product
  product=$(api POST /api/products '{"name":"Lamp"}' | jq -r .id)
  api POST "/api/products/$product/sales" "$1" | jq -r .id
}

# pids ROLE. For nginx they are its workers, which do the work.
pids() {
  local found
  if [[ $side == shop ]]; then
    found=$(awk -v role="$1" '$1 == role { print $2 }' "$work/shop/run/processes")
  else
    found=$(pgrep --parent "$server" "^$1" || true)
  fi
  if [[ $1 == nginx ]]; then pgrep --parent "$found"; else echo "$found"; fi
}

cpu_us() {
  local pid ticks=0
  for pid in $(pids "$1"); do
    ticks=$((ticks + $(sed 's/.*) //' "/proc/$pid/stat" | awk '{ print $12 + $13 }')))
  done
  echo $((ticks * 1000000 / $(getconf CLK_TCK)))
}

# load PATH [SCRIPT [WRK OPTION...]]: sets `successes`, `refusals`, `took_us` and `p99_us`.
load() {
  local role replies
  declare -gA cpu_before_us
  for role in nginx rush redis worker; do cpu_before_us[$role]=$(cpu_us $role); done
  began_us=$(now_us)
  read -r _ replies refusals took_us p99_us < <(
    WRK_SCRIPT=${2:-} wrk -t1 -c"$CONNECTIONS" -d"$DURATION_S"s --timeout 30s "${@:3}" \
      -s tests/bench/report.lua "$url$1" -- "$work/tokens" | grep '^totals'
  )
  successes=$((replies - refusals))
}

# load_buys PATH: each request is another buyer's.
load_buys() {
  load "$1" "${buy_script:-tests/bench/yardstick/buy.lua}"
}

# record_load COUNT [DURATION_US]: the figures of the last load, of which COUNT replies count.
record_load() {
  local role replies=$((successes + refusals))
  record per_second "$1 * 1000000 / ${2:-$took_us}"
  record p99_ms "$p99_us / 1000"
  record other_replies "$((replies > $1 ? replies - $1 : 0))"
  for role in nginx rush redis worker; do
    record "${role}_cpu_us" "($(cpu_us $role) - ${cpu_before_us[$role]}) / $replies"
  done
}

open_big_sale() {
  sale=$(open_sale '{"price":100,"stock":100000000,"per_buyer":1}')
}

# measure_accepted, on a running shop: buys of a new sale, with the worker stopped.
measure_accepted() {
  open_big_sale
  kill -STOP "$(pids worker)"
  load_buys "/api/sales/$sale/orders"
  record_load "$successes"
}

has_orders() {
  (($(api GET "/api/merchant/sales/$sale" | jq .figures.orders) >= successes))
}

# measure_committed, on a running shop: the same with the worker, until SQL has every order.
measure_committed() {
  open_big_sale
  load_buys "/api/sales/$sale/orders"
  wait_until has_orders
  record_load "$successes" $(($(now_us) - began_us))
}

# measure_products COUNT: accepted buys, spread evenly over so many products.
measure_products() {
  copy_shop "$1" 0
  run_shop
  kill -STOP "$(pids worker)"
  PRODUCTS=$1 buy_script=tests/bench/buys.lua load_buys /
  record_load "$successes"
  stop_server
}

# outside_url database|redis: of the servers that start_outside_servers has started.
outside_url() {
  sed -n "/^\[$1\]/,/^url/s/^url *= *//p" "$work/outside/seckill.ini"
}

start_outside_servers() {
  chmod 711 "$work"
  trap 'stop_server; stop_outside_servers' EXIT
  deploy/example/data start "$work/outside" "127.$((RANDOM % 250 + 1)).$((RANDOM % 250)).1" >/dev/null
}

stop_outside_servers() {
  if [[ -d $work/outside ]]; then deploy/example/data stop "$work/outside"; fi
  rm -rf "$work/outside"
}

# as_baseline COMMAND...: what it records is the case's baseline, though the shop is measured.
as_baseline() {
  column=baseline "$@"
}

# measure_baseline buy|return
measure_baseline() {
  start_server baseline tests/bench/yardstick/serve "$(free_port)"
  if [[ $1 == buy ]]; then load_buys /buy; else load /return; fi
  record_load "$successes"
  stop_server
}
