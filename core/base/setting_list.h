/* Every setting: X(kind, section, key, default, minimum, maximum, meaning). */
#pragma once

// clang-format off
#define SETTING_LIST(X) \
    X(TEXT, nginx, address, "127.0.0.1", 0, 0, \
      "The address to listen on. 0.0.0.0 serves other machines.") \
    X(INT, nginx, port, "8080", 1, 65535, \
      "The port to listen on.") \
    X(INT, nginx, requests_per_second, "1000", 1, 1000000, \
      "Requests a second from one address. The burst and every other default limit per address scale with it.") \
    X(TEXT, nginx, trusted_proxies, "", 0, 0, \
      "Addresses and CIDR ranges of a CDN or load balancer, separated by commas. Only their forwarding headers count.") \
    X(PATH, nginx, certificate, "", 0, 0, \
      "A certificate with its chain, in PEM. It turns HTTPS on, and needs shop.public_url.") \
    X(PATH, nginx, certificate_key, "", 0, 0, \
      "The certificate's private key, in PEM.") \
    X(INT, nginx, http_port, "0", 0, 65535, \
      "With HTTPS, a second port, usually 80, that redirects and answers ACME challenges. 0 is none.") \
    X(TEXT, nginx, backends, "local", 0, 0, \
      "Who serves the API: local, and the backend.listen of other hosts, separated by commas. seckill reload applies a change.") \
    X(BOOL, nginx, name_backend, "false", 0, 0, \
      "Whether replies name their backend in the header X-Backend.") \
    X(TEXT, backend, listen, "", 0, 0, \
      "Makes this host a backend, without nginx. Its pools listen on this address:port and the next two ports.") \
    X(TEXT, backend, peers, "", 0, 0, \
      "Addresses and CIDR ranges of the nginx hosts, separated by commas. A backend hears nobody else.") \
    X(INT, pools, rush, "2", 1, 64, \
      "Processes that serve buying and sale status.") \
    X(INT, pools, shop, "4", 1, 256, \
      "Processes that serve the catalogue, orders, merchants and admins.") \
    X(INT, pools, auth, "1", 1, 64, \
      "Processes that hash passwords, at low priority.") \
    X(INT, pools, workers, "1", 0, 64, \
      "Workers on this host. More than one needs PostgreSQL, and only a backend host can do with none.") \
    X(TEXT, database, url, "", 0, 0, \
      "A PostgreSQL to use in place of the SQLite file: postgresql://user:password@host/name.") \
    X(TEXT, redis, url, "", 0, 0, \
      "A Redis to use in place of the private one: redis://user:password@host:6379. For a Cluster, several of its nodes, separated by commas.") \
    X(PATH, redis, ca_file, "", 0, 0, \
      "The authority that signed the certificate of a rediss: server, if the system does not know it.") \
    X(PATH, limits, rules, "", 0, 0, \
      "A frequency-limit file that replaces the default rules.") \
    X(INT, limits, sign_up_work_bits, "0", 0, 28, \
      "Proof of work asked of a sign-up, in leading zero bits. 0 asks for none.") \
    X(INT, queue, backlog_max, "1000000", 1, 1000000000, \
      "Claims that one product's list may hold before buying answers busy.") \
    X(INT, worker, orders_per_second, "0", 0, 1000000000, \
      "The pace of draining, to protect what is downstream. 0 is no limit.") \
    X(TEXT, shop, currency, "USD", 0, 0, \
      "The ISO 4217 code of every price. It cannot change once there is a sale.") \
    X(TEXT, shop, public_url, "", 0, 0, \
      "The address that buyers use, for links, mail and providers. By default, the one listened on.") \
    X(BOOL, shop, sign_up, "true", 0, 0, \
      "Whether anyone may create an account with a password.") \
    X(TEXT, shop, allowed_origins, "", 0, 0, \
      "Origins whose pages may call the API with bearer tokens, separated by commas.") \
    X(INT, shop, session_s, "2592000", 1, 31622400, \
      "How long a sign-in lasts.") \
    X(INT, shop, receipt_after_s, "1209600", 1, 31622400, \
      "How long after shipping an order counts as received by itself.") \
    X(TEXT, metrics, token, "", 0, 0, \
      "The bearer token with which a monitor reads /api/metrics. Without it, only admins can.") \
    X(TEXT, stripe, secret_key, "", 0, 0, \
      "The API key, sk_... or rk_... With webhook_secret, it turns Stripe on.") \
    X(TEXT, stripe, webhook_secret, "", 0, 0, \
      "The signing secret, whsec_..., of the endpoint /api/payments/stripe/notifications.") \
    X(TEXT, stripe, base_url, "https://api.stripe.com", 0, 0, \
      "Where Stripe's API is.") \
    X(INT, stripe, calls_per_second, "25", 1, 10000, \
      "The pace of calls to Stripe.") \
    X(TEXT, wechat, app_id, "", 0, 0, \
      "The official account's AppID, bound to the merchant.") \
    X(TEXT, wechat, app_secret, "", 0, 0, \
      "The official account's AppSecret. Without it, buyers cannot pay inside WeChat.") \
    X(TEXT, wechat, merchant_id, "", 0, 0, \
      "The merchant number, mchid. It turns WeChat Pay on.") \
    X(TEXT, wechat, certificate_serial, "", 0, 0, \
      "The serial number of the merchant's API certificate.") \
    X(PATH, wechat, private_key, "", 0, 0, \
      "The merchant's private key, apiclient_key.pem.") \
    X(TEXT, wechat, public_key_id, "", 0, 0, \
      "The id of WeChat Pay's public key, PUB_KEY_ID_...") \
    X(PATH, wechat, public_key, "", 0, 0, \
      "WeChat Pay's public key, pub_key.pem.") \
    X(TEXT, wechat, api_v3_key, "", 0, 0, \
      "The APIv3 key, of 32 characters.") \
    X(BOOL, wechat, h5, "true", 0, 0, \
      "Whether the merchant has H5 payment. Without it, phone browsers get a QR code.") \
    X(PATH, wechat, verify_file, "", 0, 0, \
      "The official account's MP_verify_....txt, to be served at the site's root.") \
    X(TEXT, wechat, base_url, "https://api.mch.weixin.qq.com", 0, 0, \
      "Where WeChat Pay's API is.") \
    X(TEXT, wechat, authorize_base_url, "https://open.weixin.qq.com", 0, 0, \
      "Where buyers are sent for the silent sign-in.") \
    X(TEXT, wechat, token_base_url, "https://api.weixin.qq.com", 0, 0, \
      "Where a sign-in's code is exchanged.") \
    X(INT, wechat, calls_per_second, "100", 1, 10000, \
      "The pace of calls to WeChat.") \
    X(INT, payments, grace_s, "30", 1, 3600, \
      "How long past its deadline an order keeps its units while the provider does not answer.") \
    X(TEXT, mail, smtp_url, "", 0, 0, \
      "The mail server, smtps://host:465 or smtp://host:587, always with TLS. It turns mail on.") \
    X(TEXT, mail, user, "", 0, 0, \
      "The name with which to sign in to the mail server.") \
    X(TEXT, mail, password, "", 0, 0, \
      "The password for the mail server.") \
    X(TEXT, mail, from, "", 0, 0, \
      "The sender's address.") \
    X(PATH, mail, ca_file, "", 0, 0, \
      "Certificates to trust for the mail server, in place of the system's.") \
    X(INT, mail, per_second, "10", 1, 10000, \
      "The most mails to send in a second.") \
    X(TEXT, webhook, url, "", 0, 0, \
      "Where order events are posted. It turns the webhook on.") \
    X(TEXT, webhook, secret, "", 0, 0, \
      "The key that signs events: whsec_ and then base64.") \
    X(INT, webhook, per_second, "100", 1, 10000, \
      "The most events to post in a second.")
// clang-format on
