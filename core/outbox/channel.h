/* A channel is one party outside, with its own pace. Each is a file in channels/. */
#pragma once

#include "outbox/delivery.h"

/*
 * Both steps run on the worker's thread, in a transaction that many rows share. `prepare` sets up
 * the call and returns RULING_SEND, or settles the row without one. `conclude` reads the answer.
 */
typedef struct {
    const char *name;
    Ruling (*prepare)(Store *store, Delivery *delivery);
    Ruling (*conclude)(Store *store, Delivery *delivery);
} OutboxKind;

typedef struct {
    const char *name;
    int64_t (*calls_per_second)(const Settings *settings); /* 0 while it is not set up. */
    int64_t calls_at_once;
    int64_t patience_ms;     /* How long a row may fail before only a person tries it again. */
    const OutboxKind *kinds; /* A row without a name ends them. */
} Channel;
