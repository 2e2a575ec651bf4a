/* One try at one row of the outbox. */
#pragma once

#include "base/http.h"
#include "store/outbox.h"

#include <curl/curl.h>

enum { DELIVERY_TIMEOUT_MS = 15000 };

typedef struct Delivery {
    OutboxRow row;
    Arena arena; /* Lasts as long as the delivery, which the store's does not. */
    void *note;  /* For `prepare` to leave something to `conclude`. */

    /* Has time-outs, allows only HTTP and HTTPS, and follows no redirect. */
    CURL *curl;
    struct curl_slist *list; /* Headers or recipients; freed with the delivery. */

    /* The outcome. */
    bool started;
    CURLcode result;
    Buffer received;

    int64_t queued_ms;
    struct Delivery *next;
} Delivery;

Delivery *delivery_open(const OutboxRow *row);
void delivery_close(Delivery *delivery);

/* Sets the call up, with a copy of `request`, and returns RULING_SEND. */
Ruling delivery_send_http(Delivery *delivery, const HttpRequest *request);

HttpMessage delivery_reply(Delivery *delivery);

/* RULING_RETRY, with libcurl's cause or the status as the problem. It heeds Retry-After. */
Ruling delivery_retry(Delivery *delivery);
