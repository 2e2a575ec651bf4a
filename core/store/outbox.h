/*
 * The outbox for calls to the outside. A row is written in the transaction that causes it, and
 * delivered at least once; core/outbox makes the calls. All writes here need a transaction.
 */
#pragma once

#include "store/store.h"

/* A claim outlasts the wait for a turn and the call. Then any worker may take the row again. */
enum { OUTBOX_CLAIM_MS = 45000 };

typedef struct {
    const char *channel, *kind;
    const char *payload;  /* This and the next three are optional. */
    int64_t subject;      /* What the row is about, by which outbox_hurry finds it. */
    int64_t order_ref;    /* The order's merchant sees the row if it needs a person. */
    int64_t ordering_key; /* A channel's rows with the same key go strictly in order. */

    /* Of a row that was read. `id` is never used again; `failures` are those since a success. */
    int64_t id, created_at_ms, failures, failing_since_ms;
} OutboxRow;

typedef enum {
    RULING_SEND,  /* The call is prepared. */
    RULING_DONE,  /* Deletes the row. */
    RULING_AGAIN, /* Nothing failed, and there is more to do in `wait_ms`. */
    RULING_WATCH, /* The same, but only when the channel has nothing else to do. */
    RULING_RETRY, /* Failed. Backs off, for at least `wait_ms`. */
    RULING_STUCK, /* Waits for a person. */
} RulingKind;

typedef struct {
    RulingKind kind;
    const char *problem; /* For the dashboard, so it holds no secret. NULL keeps the last. */
    int64_t wait_ms;
} Ruling;

OutboxRow outbox_row_from(Row row);

/* The worker finds a new row within 200 ms. */
void outbox_add(Store *store, OutboxRow row);

/* After the commit, where somebody waits for the call: the worker looks at once. */
void outbox_wake(Store *store);

/* Makes a subject's row, which has no ordering key, due now. Adds the row if there is none. */
void outbox_hurry(Store *store, OutboxRow row);

/* Leaves a subject's row to a person. Adds the row if there is none. */
void outbox_raise(Store *store, OutboxRow row, const char *problem);

/* Deletes a subject's row, if there is one. The answer to a call under way is then ignored. */
void outbox_drop(Store *store, const char *kind, int64_t subject);

/* How many of a channel's rows are due or under way, up to `count_max`. */
int64_t outbox_backlog(Store *store, const char *channel, int64_t count_max);

/* Whether outbox_claim would find a row. */
bool outbox_has_work(Store *store, const char *channel, const char *worker);

/*
 * Adds due rows to `rows`, as OutboxRow. One worker at a time has claims in a channel, so that its
 * pace holds however many workers there are.
 */
void outbox_claim(Store *store, const char *channel, const char *worker, int64_t count_max,
                  Buffer *rows);

/* False if the claim ran out, and another worker took the row. */
bool outbox_is_held(Store *store, int64_t id, const char *worker);

/* Ends a claim. A row that has failed for longer than `patience_ms` is stuck. */
void outbox_settle(Store *store, const OutboxRow *row, Ruling ruling, int64_t patience_ms);

/* Ends claims without a ruling: one row's, or with an id of 0 all that the worker has. */
void outbox_release(Store *store, const char *worker, int64_t id);
