/* A shop with a mail server or a webhook's receiver, from tests/receivers. */
#pragma once

#include "http.h"

typedef struct {
    Shop *shop;
    Shop controls; /* Only its address. */
} Receiver;

/* Starts both. `style` is for mail. `setting`, unless NULL, overrides the receiver's own. */
Receiver *receiver_open(const char *kind, const char *style, const char *setting);

/* The rest of the arguments are as for `json`. */
#define receiver_set(receiver, ...) receiver_call(receiver, "/set", json(__VA_ARGS__))
#define receiver_report(receiver, ...) receiver_call(receiver, "/report", json(__VA_ARGS__))
Response receiver_call(Receiver *receiver, const char *path, const char *body);

/* Returns when every row of the outbox has been sent or dropped. */
void receiver_wait_for_all(Receiver *receiver);
