/*
 * Limits the guessing of passwords. A guess is counted before its hash is made, and taken back if
 * it was right.
 *
 * Each device, network and session has a small allowance for each name. Networks from which the
 * owner has never signed in also share one larger allowance. So a guesser gains little from many
 * addresses, and uses up nothing that the owner's own devices and networks need.
 */
#pragma once

#include "limits/limits.h"
#include "shop/account.h"
#include "store/store.h"

typedef struct {
    const char *name;       /* As typed. */
    const Account *account; /* Zeroed if the name is nobody's, which is limited all the same. */
    const char *address;
    Str device_mark;       /* As presented, or empty. */
    int64_t session_nonce; /* Of a caller who is signed in, or 0. */

    Check checks[2];
    size_t check_count;
} Guess;

/* `rate_limited`, with the time to wait, once an allowance is used up. */
MUST_CHECK Error guess_count(Store *store, Guess *guess, int64_t *retry_after_s);

/* For a guess that was right. Outside a transaction. */
MUST_CHECK Error guess_confirm(Store *store, const Guess *guess);

/* For a device to keep: shows that it has known the account's present password. */
const char *guesses_device_mark(Store *store, const Account *account);

/* Notes that the account's owner has been at this address. Needs a transaction. */
Error guesses_trust_address(Store *store, int64_t account_id, const char *address);
