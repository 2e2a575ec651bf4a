/*
 * A thread that makes one channel's calls, evenly spaced. It touches neither SQL nor Redis.
 * Even libcurl's multi interface blocks, on a name lookup that timed out and at the end of a mail,
 * and here that holds up nothing but the one channel.
 */
#pragma once

#include "outbox/delivery.h"

/* A delivery that has had no turn by then comes back unstarted, well within its claim. */
enum { COURIER_WAIT_MAX_MS = 10000 };

typedef struct Courier Courier;

Courier *courier_open(int64_t calls_per_second, int64_t calls_at_once);

/* Abandons the calls that are under way, and closes every delivery that it has. */
void courier_close(Courier *courier);

/* The delivery is the courier's until it is collected. */
void courier_send(Courier *courier, Delivery *delivery);

/* How many deliveries have not had their turn yet. */
int64_t courier_waiting(const Courier *courier);

/* The next delivery that has ended, or NULL. */
Delivery *courier_collect(Courier *courier);
