/*
 * That Redis lacks a claim does not prove that it will never be an order: a worker may have read it
 * already, or a fuller copy of Redis may come back. So `failed` is said only once SQL has it fenced
 * off: by having passed its number, or by a row that intake looks for.
 */
#pragma once

#include "shop/ids.h"
#include "store/store.h"

/* True if the claim is an order by now, or never will be. */
bool lost_claims_is_settled(Store *store, ClaimStamp stamp);

/* Makes that so, in a transaction of its own. Refuses inside another, which might be undone. */
MUST_CHECK Error lost_claims_settle(Store *store, ClaimStamp stamp);

/* For intake: whether any claim of the sale is fenced off by a row, and whether this one is. */
bool lost_claims_exist(Store *store, int64_t sale_id);
bool lost_claims_has(Store *store, ClaimStamp stamp);

/* Drops the rows that the sale's last number has passed. */
void lost_claims_prune(Store *store, int64_t sale_id, int64_t last_claim);
