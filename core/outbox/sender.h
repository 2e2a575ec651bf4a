/* Moves rows between the outbox and the couriers, in one transaction a turn for all channels. */
#pragma once

#include "store/store.h"

typedef struct Sender Sender;

/* `worker` names its claims, and must outlive it. */
Sender *sender_open(Store *store, const char *worker);
void sender_close(Sender *sender);

/* Never waits for the outside. Lowers `*again_in_ms` while calls are under way. */
MUST_CHECK Error sender_turn(Sender *sender, int64_t *again_in_ms);
