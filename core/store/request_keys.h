/* Idempotency keys of the requests that SQL decides. A buy's key lives with its claim. */
#pragma once

#include "store/store.h"

/*
 * Records the key in the caller's transaction, so that it counts only if the request succeeds.
 * Sets `*seen` if it was recorded before; with another `meaning`, that is `idempotency_mismatch`.
 */
MUST_CHECK Error request_keys_use(Store *store, const char *scope, int64_t key_hash,
                                  const char *meaning, bool *seen);

/* The id of what the request with a recorded key has made. */
int64_t request_keys_made_id(Store *store, const char *scope, int64_t key_hash);
void request_keys_set_made_id(Store *store, const char *scope, int64_t key_hash, int64_t id);

/* Forgets some keys that are 30 days old, in its own transaction. Sets `*more` if others may be. */
MUST_CHECK Error request_keys_prune(Store *store, bool *more);
