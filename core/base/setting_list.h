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
    X(INT, pools, rush, "2", 1, 64, \
      "Processes that serve buying and sale status.") \
    X(INT, pools, shop, "4", 1, 256, \
      "Processes that serve the catalogue, orders, merchants and admins.") \
    X(INT, pools, auth, "1", 1, 64, \
      "Processes that hash passwords, at low priority.") \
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
      "How long after shipping an order counts as received by itself.")
// clang-format on
