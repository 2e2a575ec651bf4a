title="Accepted buys over TLS; the baseline has none"
target=none
baseline=buy

measure() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=127.0.0.1 \
    -keyout "$work/key.pem" -out "$work/certificate.pem" 2>/dev/null
  port=$(free_port)
  start_shop --port "$port" --set "shop.public_url=https://127.0.0.1:$port" --set nginx.http_port=0 \
    --set "nginx.certificate=$work/certificate.pem" --set "nginx.certificate_key=$work/key.pem"
  measure_accepted
}
