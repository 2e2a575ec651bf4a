/*
 * The outbox for Redis. An effect is written in the transaction that causes it, and delivered at
 * least once. Each delivery carries the sale's terms too, so an empty effect announces new terms.
 */
#pragma once

#include "store/store.h"

/* What an effect says of its buyer, besides units. */
typedef enum {
    NEWS_NONE,
    NEWS_TURN_TAKEN,  /* Waits no more, but cannot enter again. */
    NEWS_ENTRY_ENDED, /* Waits no more. */
    NEWS_INVITED,
    NEWS_UNINVITED,
} News;

typedef struct {
    int64_t sale_id, option, buyer_id;
    int64_t free, unpaid, held; /* Differences: to the option, the sale, and the buyer. */
    News news;
} Effect;

void effects_add(Store *store, Effect effect);

/* Outside a transaction. Returns once Redis has all that the sale had when the call began. */
MUST_CHECK Error effects_deliver_sale(Store *store, int64_t sale_id);

/*
 * Delivers one batch, of the sales after `*after_sale_id`, and moves that on; to 0 at the end.
 * Sales whose state in Redis turned out wrong are added to `wrong`, as int64_t ids.
 */
MUST_CHECK Error effects_deliver_batch(Store *store, int64_t *after_sale_id, Buffer *wrong);
