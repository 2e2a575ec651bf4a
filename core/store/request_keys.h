/* Idempotency keys of the requests that SQL decides. A buy's key lives with its claim. */
#pragma once

#include "store/store.h"

/*
 * Records the key in the caller's transaction, so that it counts only if the request succeeds.
 * Sets `*seen` if it was recorded before; with another `meaning`, that is `idempotency_mismatch`.
 */
MUST_CHECK Error request_keys_use(Store *store, const char *scope, int64_t key_hash,
                                  const char *meaning, bool *seen);

/* Forgets some keys that are 30 days old, in its own transaction. Sets `*more` if others may be. */
MUST_CHECK Error request_keys_prune(Store *store, bool *more);
