#!/usr/bin/env bash
# What the cases about draws share.
# shellcheck disable=SC2034,SC2154 # It shares variables with run and steps.sh.

open_draw() {
  sale=$(open_sale '{"price":100,"stock":500,"per_buyer":1,"mode":"draw","opens_at":"2999-01-01T00:00:00Z"}')
}

# everybody METHOD PATTERN: asks the line for each entrant, until all have had such a reply.
everybody() {
  wrk -t1 -c"$CONNECTIONS" -d5m --timeout 30s -s tests/bench/everybody.lua \
    "$url/api/sales/$sale/line" -- "$work/entrants" "$@" >/dev/null || fail "some got no $2"
}

# shows PATH_IN_STATUS VALUE, through the cache, as for a page.
shows() {
  [[ $(api GET "/api/sales/$sale" | jq -r "$1") == "$2" ]]
}

# fill_draw COUNT: a new draw that so many new accounts have entered.
fill_draw() {
  open_draw
  "$seckill" buyers "$1" --dir "$work/shop" | shuf >"$work/entrants"
  everybody POST ticket
  wait_until shows '.options[0].line.length' "$1"
}

# Opens it, sets `opened_us`, and returns once the status shows the result.
hold_draw() {
  opened_us=$(now_us)
  api PATCH "/api/sales/$sale" '{"opens_in_s":0}'
  wait_until shows .draw.state drawn
}
