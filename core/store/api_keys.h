/* The keys with which another site signs its users in. Only their hashes are kept. */
#pragma once

#include "store/store.h"

typedef struct {
    int64_t id;
    const char *secret;
} ApiKey;

/* These two need a transaction. */
ApiKey api_key_create(Store *store, const char *name);
MUST_CHECK Error api_key_revoke(Store *store, int64_t id);

bool api_key_is_in_force(Store *store, Str secret);

/* Rows of `id`, `name` and `created_at`, newest first. */
Rows api_keys_page(Store *store, int64_t before_id, int64_t limit);
