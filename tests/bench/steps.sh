#!/usr/bin/env bash
# What the cases of the benchmark are made of. One server runs at a time, at $url.
# shellcheck disable=SC2034,SC2119,SC2120,SC2154 # It shares variables and calls with run and the cases.

seckill=$PWD/build/bin/seckill
server=''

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
  echo "$side/$1 $(awk "BEGIN { print $2 }")" >>"$work/figures"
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
  curl --silent --show-error --fail-with-body --noproxy '*' --request "$1" "$url$2" \
    ${merchant:+--header "Authorization: Bearer $merchant"} ${3:+--json "$3"}
}

# start_shop [OPTION...]: a fresh copy of the shop that make_buyers left.
start_shop() {
  rm -rf "$work/shop"
  if [[ -d $work/pristine ]]; then cp -a "$work/pristine" "$work/shop" && sync; fi
  start_server shop "$seckill" run --dir "$work/shop" --port "$(free_port)" \
    --set nginx.requests_per_second=1000000 "$@"
}

make_buyers() {
  local password=bench-$RANDOM$RANDOM$RANDOM
  start_shop
  "$seckill" buyers "$BUYERS" --dir "$work/shop" | shuf >"$work/tokens"
  "$seckill" user add merchant --role merchant --dir "$work/shop" <<<"$password" >/dev/null
  merchant=$(api POST /api/sessions "{\"name\":\"merchant\",\"password\":\"$password\"}" | jq -r .token)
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
  load "$1" tests/bench/yardstick/buy.lua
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

# measure_baseline buy|return
measure_baseline() {
  start_server baseline tests/bench/yardstick/serve "$(free_port)"
  if [[ $1 == buy ]]; then load_buys /buy; else load /return; fi
  record_load "$successes"
  stop_server
}
