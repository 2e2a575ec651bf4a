/* Revoked tokens: recorded in SQL, and mirrored in Redis for the rush pool, which has no SQL. */
#pragma once

#include "shop/revoked.h"
#include "store/store.h"

/* What a rush process has read of the mirror. */
typedef struct {
    Revoked revoked;
    int64_t last_id;
    int copy;                /* The one that it reads. After a failure, the next. */
    bool is_current;         /* False while the mirror is missing, or not yet read to its end. */
    int64_t clock_offset_ms; /* Redis's clock less ours; each reading brings it along. */
} Mirror;

/* These need a transaction. The second raises `account->generation`. */
void revocations_add_token(Store *store, const Token *token);
void revocations_add_account(Store *store, Account *account);

/* For the accounts that a restored backup lacks: the rush pool cannot tell that they are gone. */
void revocations_add_range(Db *db, int64_t first_account_id, int64_t last_account_id);

/* Asks SQL. */
bool revocations_cover(Store *store, const Token *token, const Account *account);

/* Copies to Redis whatever it lacks. */
MUST_CHECK Error revocations_publish(Store *store);

/* Forgets, in its own transaction, those whose tokens have expired anyway. */
MUST_CHECK Error revocations_prune(Store *store);

Call revocations_read_call(Arena *arena, const Mirror *mirror);
void revocations_take_reply(Mirror *mirror, const Call *call);
