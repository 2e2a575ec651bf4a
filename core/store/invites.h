/* A sale's invite list. Redis learns of each change through an effect. */
#pragma once

#include "store/store.h"

/* The account that another site knows by this subject, or else the one of this name. 0 for none. */
int64_t invites_find_account(Store *store, const char *name);

/* Makes the list exactly these accounts, which it sorts, and turns the gate on or off. */
void invites_replace(Store *store, int64_t sale_id, int64_t *account_ids, size_t count,
                     bool invite_only);

int64_t invites_count(Store *store, int64_t sale_id);

/* Rows of `id` and `name`, from the highest id down. */
Rows invites_page(Store *store, int64_t sale_id, int64_t before_id, int64_t limit);
