/* Accounts in SQL. Calls that write need a transaction. */
#pragma once

#include "shop/account.h"
#include "store/store.h"

/* Takes the name, password hash, subject and role from `account`, and fills in the rest. */
MUST_CHECK Error account_create(Store *store, Account *account);

/* Adds load-test buyers, who have no password and take no name from anybody. */
Account *accounts_add_buyers(Store *store, int64_t count);

Account account_from_row(Row row);
MUST_CHECK Error account_load(Store *store, int64_t id, Account *account);

/* In any letter case and Unicode form. */
MUST_CHECK Error account_load_by_name(Store *store, const char *name, Account *account);

/* A new token, which lasts `shop.session_s`. */
const char *account_token(Store *store, const Account *account);
