title="Milliseconds for each route and command: 100,000 products, $BUYERS accounts, 1,000,000 orders"
target="each list, search and dashboard under 50 ms; a last page at most twice the first"
rounds=1
source tests/bench/tour.sh

measure() {
  tour 100000 1000000
}
