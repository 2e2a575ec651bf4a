/*
 * A round is the requests that share one trip to Redis. A rush handler adds its request to the
 * round that is collecting, and names the handler that will finish it once Redis has answered.
 */
#pragma once

#include "request.h"
#include "store/claims.h"

enum { OPEN_BATCH_SLOTS = 257 };

typedef struct Wait {
    Request *request;
    Handler finish;
    size_t call;       /* The place of its call in the round, */
    ClaimBatch *batch; /* and for a claim, its batch and its place in that. */
    ClaimPlace place;
    struct Wait *next;
} Wait;

typedef struct Round {
    Arena arena; /* Holds the requests too. */
    Buffer calls;
    Wait *first, *last;
    const Wait *open_batches[OPEN_BATCH_SLOTS]; /* By sale and kind: who began its batch. */
} Round;

/* For handlers: first one of these... */
void round_wait_for_call(Request *request, Call call, Handler finish);
void round_wait_for_claim(Request *request, int64_t sale_id, Claim claim, Credentials credentials,
                          Handler finish);

/* ...then, in `finish`, the one that goes with it. */
const Call *round_call_of(const Request *request);
Decision round_decision_of(const Request *request);

/* For the loop. Resetting also makes a zeroed round ready. */
void round_reset(Round *round);

/* Turns each batch into its call. */
void round_seal(Round *round, int64_t backlog_max, int64_t give_up_at_ms);
