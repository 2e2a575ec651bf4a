title="Accepted buys of 100 products at once; the baseline is the shop with one"
target="0.75 x the rate of one"

measure() {
  as_baseline measure_products 1
  measure_products 100
}
