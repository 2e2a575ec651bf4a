/* Accounts in SQL. Calls that write need a transaction. */
#pragma once

#include "shop/account.h"
#include "store/store.h"

/* Takes the name, password hash, subject and role from `account`, and fills in the rest. */
MUST_CHECK Error account_create(Store *store, Account *account);

/* Adds load-test buyers, who have no password and take no name from anybody. */
Account *accounts_add_buyers(Store *store, int64_t count);

bool accounts_exist(Store *store);

Account account_from_row(Row row);
MUST_CHECK Error account_load(Store *store, int64_t id, Account *account);

/* In any letter case and Unicode form. */
MUST_CHECK Error account_load_by_name(Store *store, const char *name, Account *account);

/* Finds or creates the buyer who is another site's user. Makes its own transaction. */
MUST_CHECK Error account_of_subject(Store *store, const char *subject, Account *account);

/*
 * Stores the password hash, the role and the ban. Ends all of the account's sessions, and forgets
 * an address that one of them gave and nobody has confirmed.
 */
void account_save(Store *store, Account *account);

/* Erases all that tells who the person is, and ends their sessions. Orders and money stay. */
void account_anonymise(Store *store, Account *account);

/* A new token, which lasts `shop.session_s`. */
const char *account_token(Store *store, const Account *account);
