#!/usr/bin/env bash
# A visit to each route and command of a filled shop, with the time that it takes.
# shellcheck disable=SC2154 # It shares variables with run and steps.sh.

# visit TOKEN METHOD NAME PATH [CURL OPTION...]: records the time, and leaves the body in $work/reply.
visit() {
  local seconds
  seconds=$(curl --silent --show-error --fail-with-body --noproxy '*' --request "$2" "$url$4" \
    ${1:+--header "Authorization: Bearer $1"} --output "$work/reply" --write-out '%{time_total}' "${@:5}") ||
    fail "$2 $4: $(head -c 300 "$work/reply")"
  record "$2_$3" "$seconds * 1000"
  sed -E 's/\?.*//; s/[0-9a-z]*[0-9][0-9a-z.]*/*/g' <<<"$2 $4" >>"$work/visited"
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

sql() {
  sqlite3 -readonly "$work/shop/seckill.db" "$1"
}

# time_command NAME ARGUMENT...
time_command() {
  local began_us
  began_us=$(now_us)
  "$seckill" "${@:2}" >/dev/null
  record "seckill_$1" "($(now_us) - $began_us) / 1000"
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

is_unpaid() {
  curl --silent --noproxy '*' "$url/api/orders/$order" --header "Authorization: Bearer $buyer" | grep -q '"state":"unpaid"'
}

win_order() {
  send "$buyer" POST buy /api/sales/10001/orders '{"quantity":1}'
  order=$(answer .id)
  wait_until is_unpaid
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
  look "$buyer" place "/api/sales/$sale/line"
  api PATCH "/api/sales/$sale" '{"opens_in_s":0}'
  wait_until is_drawn listed
  send "$merchant" POST public_value "/api/sales/$sale/draw" '{"public_value":"7 14 21"}'
  wait_until is_drawn drawn
  look "" draw "/api/sales/$sale/draw"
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
  look "$merchant" duplicates /api/merchant/sales/10001/duplicates
  look "$merchant" export /api/merchant/export
  record shop_process_heap_mb "$(for pid in $(pids shop); do cat "/proc/$pid/status"; done |
    awk '$1 == "RssAnon:" && $2 > most { most = $2 } END { print most / 1024 }')"
  send "$merchant" POST 100_cancellations /api/merchant/cancellations \
    "$(sql "SELECT json_object('orders', json_group_array(id)) FROM (SELECT id FROM orders WHERE state = 'unpaid' LIMIT 100)")"
  for command in status audit doctor; do time_command $command $command --dir "$work/shop"; done
  time_command buyers_1000 buyers 1000 --dir "$work/shop"
  time_command user_add user add another --role buyer --dir "$work/shop" <<<"$password"
  time_command backup backup "$work/backup" --dir "$work/shop"
  time_command restore restore "$work/backup" --dir "$work/restored"
  rm -rf "$work/backup" "$work/restored"
}

# tour PRODUCTS ORDERS. Each figure but the whole-shop ones is the median of five visits.
tour() {
  local began_us picture
  picture=$(find docs/images -name '*.webp' | sort | head -n 1)
  copy_shop "$1" "$2"
  began_us=$(now_us)
  run_shop
  record seckill_run,loading_every_sale "($(now_us) - $began_us) / 1000"

  for buyer in $(head -n 5 "$work/tokens"); do
    look "$buyer" me /api/me
    buyer_id=$(answer .id)
    visit_lists
    visit_dashboards
    visit_an_order
    visit_a_product
    visit_a_draw
    visit_an_account
  done
  visit_whole_shop
  echo "Not visited:" "$("${seckill%/*}/seckill-fcgi" --routes | cut -d' ' -f1,2 | sed -E 's/:[a-z]+/*/g' |
    grep -vxFf "$work/visited" | paste -sd,)"
}
