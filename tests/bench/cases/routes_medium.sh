title="Milliseconds for each route and command: 10,000 products, $BUYERS accounts, 100,000 orders"
target="each list, search and dashboard under 50 ms; a last page at most twice the first"
rounds=1
source tests/bench/tour.sh

measure() {
  tour 10000 100000
}
