/* Pages of accounts. Each is one range of an index, so a late page costs as the first. */
#pragma once

#include "shop/account.h"
#include "store/store.h"

typedef struct {
    Account *accounts;
    size_t count;
} AccountList;

/*
 * Without `search`, all accounts, newest first. With it, those of that id or subject, and then
 * those whose name starts with it, by name. `first_id` opens the page; INT64_MAX for the first one.
 */
MUST_CHECK Error account_lists_page(Store *store, const char *search, int64_t first_id,
                                    size_t limit, AccountList *list);
