title="sold_out replies"
target="1.9 x the baseline's /buy"
baseline=buy

measure() {
  start_shop
  sale=$(open_sale '{"price":100,"stock":500,"per_buyer":1}')
  load_buys "/api/sales/$sale/orders"

  # wrk cannot tell one refusal from another. The shop also counts some that wrk did not wait for.
  sold_out=$(api GET "/api/merchant/sales/$sale" | jq .figures.refusals.sold_out)
  record_load $((sold_out < refusals ? sold_out : refusals))
}
