#!/usr/bin/env bash
# A visit to each route and command of a filled shop, with the time that it takes.
# shellcheck disable=SC2154 # It shares variables with run and steps.sh.
source tests/bench/tour_outside.sh

# note_visit METHOD NAME PATH SECONDS
note_visit() {
  record "$1_$2" "$4 * 1000"
  echo "$1 ${3%%\?*}" >>"$work/visited"
}

# visit TOKEN METHOD NAME PATH [CURL OPTION...]: records the time, and leaves the body in $work/reply.
visit() {
  local seconds
  seconds=$(curl --silent --show-error --fail-with-body --noproxy '*' --request "$2" "$url$4" \
    ${1:+--header "Authorization: Bearer $1"} --output "$work/reply" --write-out '%{time_total}' "${@:5}") ||
    fail "$2 $4: $(head -c 300 "$work/reply")"
  note_visit "$2" "$3" "$4" "$seconds"
}

# look TOKEN NAME PATH
look() {
  visit "$1" GET "$2" "$3"
}

# send TOKEN METHOD NAME PATH [JSON]
send() {
  visit "${@:1:4}" ${5:+--json "$5"}
}

answer() {
  jq -r "$1" "$work/reply"
}

# reads TOKEN PATH CONDITION: for waiting, so it is not timed.
reads() {
  curl --silent --fail --noproxy '*' "$url$2" ${1:+--header "Authorization: Bearer $1"} --output "$work/reply" &&
    jq -e "$3" "$work/reply" >/dev/null
}

sql() {
  sqlite3 -readonly "$work/shop/seckill.db" "$1"
}

# time_command NAME ARGUMENT...
time_command() {
  local began_us
  began_us=$(now_us)
  "$seckill" "${@:2}" >/dev/null
  record "seckill_$1" "($(now_us) - $began_us) / 1000"
  echo "seckill ${*:2}" >>"$work/visited"
}

# pages TOKEN NAME PATH CURSOR: the first page, and the last.
pages() {
  look "$1" "$2" "$3"
  look "$1" "$2,last_page" "$3&cursor=$4"
}

visit_lists() {
  local oldest state
  pages "$buyer" products '/api/products?' 52-0
  look "" products,search_common '/api/products?q=lamp'
  look "" products,search_one_character '/api/products?q=%E9%9E%8B'
  look "" products,search_no_match '/api/products?q=unicorn'
  look "" products,search_descriptions,common '/api/products?q=w1'
  look "" products,search_descriptions,rare '/api/products?q=w60001'
  look "" products,search_descriptions,three_words '/api/products?q=lamp+w1+w301'
  pages "$merchant" merchant_products '/api/merchant/products?' 52-0
  look "$merchant" merchant_products,search_no_match '/api/merchant/products?q=unicorn'
  pages "$merchant" merchant_sales '/api/merchant/sales?' 520001-0

  oldest=$(sql "SELECT created_at || '-' || ref FROM orders WHERE ref = 1000100000051")
  pages "$merchant" merchant_orders '/api/merchant/orders?' "$oldest"
  pages "$merchant" sale_orders '/api/sales/10001/orders?' "$oldest"
  pages "$merchant" merchant_orders,product '/api/merchant/orders?product=1' "$oldest"
  for state in to_ship refunded expired; do
    look "$merchant" "merchant_orders,$state" "/api/merchant/orders?state=$state"
    look "$merchant" "merchant_orders,sale,$state" "/api/merchant/orders?sale=10001&state=$state"
  done
  look "$admin" merchant_orders,as_admin /api/merchant/orders
  look "$buyer" orders /api/orders
  look "$buyer" ledger /api/me/ledger
  pages "$admin" accounts '/api/admin/accounts?' 52-0
  look "$admin" accounts,search '/api/admin/accounts?q=load+test+9'
  look "$admin" log /api/admin/log
  look "$admin" keys /api/admin/keys
}

visit_dashboards() {
  look "$merchant" summary /api/merchant/summary
  look "$merchant" figures /api/merchant/sales/10001
  look "$merchant" duplicates /api/merchant/sales/10001/duplicates
  look "$merchant" alerts /api/merchant/alerts
  look "$merchant" merchant_product /api/merchant/products/1
  look "$buyer" product /api/products/1
  look "" status /api/sales/10001
  look "" qr /api/sales/10001/qr
  look "$buyer" me /api/me
  look "$admin" admin_shop /api/admin/shop
  look "$admin" metrics /api/metrics
  for name in shop shop/legal time ready health; do look "" "${name/\//_}" "/api/$name"; done
}

win_order() {
  send "$buyer" POST buy /api/sales/10001/orders '{"quantity":1}'
  order=$(answer .id)
  wait_until reads "$buyer" "/api/orders/$order" '.state == "unpaid"'
}

visit_an_order() {
  win_order
  send "$buyer" POST cancel "/api/orders/$order/cancel"
  win_order
  look "$buyer" order "/api/orders/$order"
  look "$buyer" payment "/api/orders/$order/payments"
  look "$merchant" merchant_order "/api/merchant/orders/$order"
  send "$buyer" PUT address "/api/orders/$order/address" '{"recipient":"R","phone":"1","country":"CN","address":"A"}'
  send "$admin" POST credit "/api/accounts/$buyer_id/credits" '{"amount":100}'
  send "$buyer" POST pay "/api/orders/$order/payments" '{"method":"balance"}'
  visit "$merchant" POST import '/api/merchant/shipments?preview=true' --data-binary $'order,carrier,tracking\n'"$order,Post,T1"
  send "$merchant" POST ship "/api/orders/$order/shipment" '{"carrier":"Post","tracking":"T1"}'
  send "$merchant" POST track "/api/orders/$order/tracking" '{"note":"Depot"}'
  send "$buyer" POST receive "/api/orders/$order/receipt"
  send "$buyer" POST return "/api/orders/$order/return" '{"reason":"Size"}'
  send "$merchant" POST decline "/api/orders/$order/decline" '{"reason":"Worn"}'
  send "$merchant" POST refund "/api/orders/$order/refund"
  send "$merchant" POST 100_cancellations /api/merchant/cancellations \
    "$(sql "SELECT json_object('orders', json_group_array(id)) FROM (SELECT id FROM orders WHERE state = 'unpaid' LIMIT 100)")"
}

visit_a_product() {
  local product sale
  send "$merchant" POST product /api/products '{"name":"Lamp"}'
  product=$(answer .id)
  send "$merchant" PATCH product "/api/products/$product" '{"name":"Desk lamp"}'
  visit "$merchant" POST picture "/api/products/$product/pictures" --data-binary @"$picture"
  name=$(basename "$(answer .url)")
  look "" picture "/api/pictures/$name"
  send "$merchant" DELETE picture "/api/products/$product/pictures/$name"
  send "$merchant" POST sale "/api/products/$product/sales" '{"price":0,"uses_codes":true}'
  sale=$(answer .id)
  send "$merchant" POST 1000_codes "/api/sales/$sale/codes" "$(jq -nc '{codes: [range(1000) | tostring]}')"
  send "$merchant" POST stock "/api/sales/$sale/stock" '{"change":-1}'
  send "$merchant" PATCH sale "/api/sales/$sale" '{"paused":true}'
  send "$merchant" POST close "/api/sales/$sale/close"
  send "$merchant" DELETE product "/api/products/$product"
}

is_drawn() {
  [[ $(api GET "/api/merchant/sales/$sale" | jq -r .draw.state) == "$1" ]]
}

visit_a_draw() {
  local sale
  sale=$(open_sale "{\"price\":1,\"stock\":1,\"mode\":\"draw\",\"public_source\":\"A lottery\",
    \"opens_at\":\"$(date --utc --date '1 hour' +%FT%TZ)\"}")
  visit "$merchant" PUT invites "/api/sales/$sale/invites" --data-binary merchant
  look "$merchant" invites "/api/sales/$sale/invites"
  send "$merchant" DELETE invites "/api/sales/$sale/invites"
  send "$buyer" POST line "/api/sales/$sale/line" '{"quantity":1}'
  wait_until reads "$buyer" "/api/sales/$sale/line" '.state == "entered"'
  send "$buyer" DELETE line "/api/sales/$sale/line"
  send "$buyer" POST line "/api/sales/$sale/line" '{"quantity":1}'
  look "$buyer" place "/api/sales/$sale/line"
  api PATCH "/api/sales/$sale" '{"opens_in_s":0}'
  wait_until is_drawn listed
  send "$merchant" POST public_value "/api/sales/$sale/draw" '{"public_value":"7 14 21"}'
  wait_until is_drawn drawn
  look "" draw "/api/sales/$sale/draw"
  time_command verify_draw verify-draw "$work/reply"
}

visit_an_account() {
  local id token key credentials="{\"name\":\"visitor-$RANDOM\",\"password\":\"$password\"}"
  send "" POST sign_up /api/accounts "$credentials"
  id=$(answer .id)
  send "" POST sign_in /api/sessions "$credentials"
  send "$(answer .token)" PUT password /api/me/password "{\"current\":\"$password\",\"password\":\"new-$password\"}"
  token=$(answer .token)
  send "$token" PUT session /api/sessions/current
  send "$token" DELETE session /api/sessions/current
  send "$admin" PUT reset_password "/api/accounts/$id/password" "{\"password\":\"$password\"}"
  send "$admin" PATCH account "/api/accounts/$id" '{"banned":true}'
  send "$admin" DELETE account "/api/accounts/$id"
  send "$admin" POST key /api/admin/keys '{"name":"Site"}'
  id=$(answer .id) key=$(answer .key)
  send "$key" POST external_session /api/sessions/external "{\"subject\":\"$RANDOM\"}"
  send "$admin" DELETE key "/api/admin/keys/$id"
  send "$admin" PATCH shop /api/shop '{"name":"Shop"}'
  visit "$admin" PUT logo /api/shop/logo --data-binary @"$picture"
  send "$admin" DELETE logo /api/shop/logo
}

visit_whole_shop() {
  local command
  look "$merchant" export /api/merchant/export
  rm "$work/reply" # Or the next fsync of anybody's would wait until it is on the disk.
  record shop_process_heap_mb "$(for pid in $(pids shop); do cat "/proc/$pid/status"; done |
    awk '$1 == "RssAnon:" && $2 > most { most = $2 } END { print most / 1024 }')"
  for command in status settings reload audit doctor; do time_command $command $command --dir "$work/shop"; done
  time_command buyers_1000 buyers 1000 --dir "$work/shop"
  time_command user_add user add another --role buyer --dir "$work/shop" <<<"$password"
  time_command backup backup "$work/backup" --dir "$work/shop"
  time_command restore restore "$work/backup" --dir "$work/restored"
  rm -rf "$work/backup" "$work/restored"
}

visit_stopped_shop() {
  stop_server
  time_command rehearse,4_seconds rehearse --buyers 1000 --seconds 4 --report "$work/report.html" --dir "$work/shop"
  start_outside_servers
  time_command move move "$(outside_url database)" --dir "$work/shop"
}

# time_first_sale PORT BEGAN_US: until the sale that has half of all orders is back.
time_first_sale() {
  until curl --silent --fail --noproxy '*' --output /dev/null "http://127.0.0.1:$1/api/sales/10001"; do
    (($(now_us) - $2 < 120000000)) || fail "the sale never came back"
    kill -0 $$ 2>/dev/null || return # The shop did not start, and the benchmark has ended.
    sleep 0.1
  done
  side=shop record seckill_run,empty_redis,until_it_sells "($(now_us) - $2) / 1000"
}

start_with_empty_redis() {
  local port began_us watcher
  port=$(free_port) began_us=$(now_us)
  time_first_sale "$port" "$began_us" &
  watcher=$!
  run_shop --port "$port" "${fake_options[@]}"
  record seckill_run,empty_redis,until_all_is_loaded "($(now_us) - $began_us) / 1000"
  wait $watcher
  echo "seckill run" >>"$work/visited"
}

# Each route and command, as a pattern for the line of `visited` that it leaves.
list_sights() {
  "${seckill%/*}/seckill-fcgi" --routes | cut -d' ' -f1,2 | sed 's|:id|[0-9]+|g; s|:name|[^/]+|g'
  "$seckill" --help | sed -nE 's/^  ([a-z-]+( [a-z]+)?)  .*/seckill \1/p'
}

check_nothing_is_left_out() {
  local sight missed=''
  while read -r sight; do
    grep -qE "^$sight( |$)" "$work/visited" || missed+=$'\n'"  $sight"
  done < <(list_sights)
  [[ ! $missed ]] || fail "The tour leaves out:$missed"
}

# tour PRODUCTS ORDERS. Each figure but the whole-shop ones is the median of five visits or more.
tour() {
  local picture
  picture=$(find docs/images -name '*.webp' | sort | head -n 1)
  : >"$work/visited"
  trap 'stop_server; stop_fakes' EXIT
  start_fakes
  copy_shop "$1" "$2"
  sqlite3 "$work/shop/seckill.db" "UPDATE format SET currency = 'CNY'" # WeChat takes no other.
  start_with_empty_redis

  for buyer in $(head -n 5 "$work/tokens"); do
    look "$buyer" me /api/me
    buyer_id=$(answer .id)
    visit_lists
    visit_dashboards
    visit_an_order
    visit_a_product
    visit_a_draw
    visit_an_account
    visit_the_providers
    visit_mail
  done
  visit_whole_shop
  stop_fakes
  visit_stopped_shop
  check_nothing_is_left_out
}
