/* The log of who did what, among merchants and admins. */
#pragma once

#include "store/store.h"

/* In the transaction of the action itself. */
void actions_add(Store *store, int64_t actor_id, const char *action, const char *target,
                 const char *detail);

/* Rows of `id`, `at`, `actor`, `action`, `target` and `detail`, newest first. */
Rows actions_page(Store *store, int64_t before_id, int64_t limit);
