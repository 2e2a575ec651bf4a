title="Accepted buys of 10,000 products at once; the baseline is the shop with one"
target="none"

measure() {
  as_baseline measure_products 1
  measure_products 10000
}
