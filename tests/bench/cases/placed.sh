title="50,000 entrants, from the opening until each has read their place"
target="under 10 s"
source tests/bench/draws.sh

measure() {
  start_shop
  fill_draw 50000
  hold_draw
  record drawn_seconds "($(now_us) - $opened_us) / 1000000"
  everybody GET '"place":%d'
  record seconds "($(now_us) - $opened_us) / 1000000"
}
