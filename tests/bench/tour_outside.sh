#!/usr/bin/env bash
# The part of the tour that needs the outside: the tests' fake providers, and their mail server.
# shellcheck disable=SC2154 # It shares variables with run, steps.sh and tour.sh.
source tests/node_modules.sh

declare -A fakes
fake_pids=()
fake_options=()

# tell FAKE PATH JSON [CURL OPTION...]
tell() {
  curl --silent --show-error --fail-with-body --noproxy '*' "${fakes[$1]}$2" --json "$3" "${@:4}"
}

# start_fake NAME FOLDER PATH_OF_ITS_SETTINGS
start_fake() {
  local script=$PWD/tests/$2/main.js
  rm -f "$work/$1.url"
  (cd "$work" && exec node "$script" "$1") >"$work/$1.url" &
  fake_pids+=($!)
  wait_until test -s "$work/$1.url"
  fakes[$1]=$(<"$work/$1.url")
  mapfile -t -O ${#fake_options[@]} fake_options < <(
    tell "$1" "$3" "{\"folder\":\"$work\"}" | jq -r 'to_entries[] | "--set", "\(.key)=\(.value)"'
  )
}

# Sets `fake_options`, for run_shop.
start_fakes() {
  install_node_modules >/dev/null
  start_fake stripe providers /control/settings
  start_fake wechat providers /control/settings
  start_fake mail receivers /settings
  echo bench >"$work/MP_verify_bench.txt"
  fake_options+=(--set "wechat.verify_file=$work/MP_verify_bench.txt")
}

stop_fakes() {
  if ((${#fake_pids[@]})); then kill "${fake_pids[@]}"; fi
  fake_pids=()
}

# check_out PROVIDER
check_out() {
  win_order
  send "$buyer" POST "checkout,$1" "/api/orders/$order/payments" "{\"method\":\"$1\"}"
  wait_until reads "$buyer" "/api/orders/$order/payments" '.progress == "ready"'
}

# The fake calls the shop itself, so the time includes its signing.
pay_at() {
  local seconds
  seconds=$(tell "$1" /control/pay "{\"order\":\"$order\"}" --output /dev/null --write-out '%{time_total}')
  reads "$buyer" "/api/orders/$order" '.state == "paid"' || fail "the notification of $1 was not taken"
  note_visit POST "notification,$1" "/api/payments/$1/notifications" "$seconds"
}

visit_the_providers() {
  check_out stripe
  pay_at stripe
  send "$merchant" POST refund,stripe "/api/orders/$order/refund"
  check_out wechat
  look "$buyer" payment_qr "/api/orders/$order/payments/qr"
  pay_at wechat
  check_out stripe
  send "$buyer" POST payment_check "/api/orders/$order/payments/check"
  look "" wechat_file /api/payments/wechat/files/MP_verify_bench.txt
}

# has_mail ADDRESS INDEX: sets `link_token`.
has_mail() {
  link_token=$(tell mail /report "{\"to\":\"$1\"}" | jq -er ".mails[$2].link // empty | sub(\".*#token=\"; \"\")")
}

# Sets `alert`.
await_alert() {
  wait_until reads "$admin" /api/merchant/alerts '.items[0]'
  alert=$(answer '.items[0].id')
}

# visit_alerts TOKEN: a mail that the server refuses needs a person.
visit_alerts() {
  tell mail /set '{"refusal":550}' >/dev/null
  send "$1" PUT email /api/me/email "{\"address\":\"typo-$buyer_id@buyer.test\",\"password\":\"$password\"}"
  await_alert
  send "$admin" POST retry_alert "/api/merchant/alerts/$alert/retry"
  await_alert
  send "$admin" POST retry_alerts /api/merchant/alerts/retry
  await_alert
  send "$admin" DELETE alert "/api/merchant/alerts/$alert"
  tell mail /set '{"refusal":0}' >/dev/null
}

visit_mail() {
  local token address=reader-$buyer_id@buyer.test
  local credentials="{\"name\":\"reader-$buyer_id\",\"password\":\"$password\"}"
  send "" POST sign_up /api/accounts "$credentials"
  send "" POST sign_in /api/sessions "$credentials"
  token=$(answer .token)
  visit_alerts "$token"
  send "$token" PUT email /api/me/email "{\"address\":\"$address\",\"password\":\"$password\"}"
  send "$token" PATCH email /api/me/email '{"language":"en"}'
  wait_until has_mail "$address" 0
  send "" POST email_confirmation /api/email/confirmations "{\"token\":\"$link_token\"}"
  send "" POST email_reset /api/email/resets "{\"address\":\"$address\"}"
  wait_until has_mail "$address" 1
  send "" PUT password_by_email /api/email/password "{\"token\":\"$link_token\",\"password\":\"new-$password\"}"
  send "$(answer .token)" DELETE email /api/me/email
}
