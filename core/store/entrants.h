/* The people in a sale's lines, in SQL. Calls that write need a transaction. */
#pragma once

#include "shop/claim.h"
#include "shop/entrant.h"
#include "store/store.h"

/* Gives the next place of a line in `sale`, which the caller stores, and adds to `arrivals`. */
void entrants_add(Buffer *arrivals, Sale *sale, Claim claim, ClaimStamp stamp);

/* False if one of them was in line already. That one's new place stays empty. */
bool entrants_store(Store *store, const Buffer *arrivals);

/* A buyer's latest entry, with its place as far as that is known: also one that is still queued. */
MUST_CHECK Error entrants_find(Store *store, const Sale *sale, int64_t buyer_id, Entrant *entrant);

/* Who has this place. False if nobody. */
bool entrants_at(Store *store, const Sale *sale, int64_t option, int64_t place, Entrant *entrant);

/* Ends a wait, and tells Redis. `units` are those that an order has got. */
void entrants_end_wait(Store *store, const Sale *sale, const Entrant *entrant, EntrantState state,
                       int64_t units);

/* Harmless when repeated. `wrong_state` for one whose turn has come. */
MUST_CHECK Error entrants_leave(Store *store, int64_t sale_id, int64_t buyer_id);
