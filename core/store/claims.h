/* Claims in Redis: the calls that decide who is first. */
#pragma once

#include "shop/claim.h"
#include "shop/entrant.h"
#include "store/counters.h"

/* Lua passes at most 8,000 values to one command, and each check is two. */
enum { BATCH_SIZE_MAX = 7900 / (2 * CHECKS_MAX) };

/* Beside the error codes: the claim was taken by an earlier call. */
enum { OUTCOME_REPLAYED = 255 };

/* What a buyer shows at a sale's gates. */
typedef struct {
    int work_bits;
    int64_t account_created_at_ms;
    bool has_email;
} Credentials;

/* The buys, or the entries, of one sale that one call will decide. */
typedef struct {
    int64_t sale_id;
    ClaimKind kind;
    size_t count;
    Buffer buyers, requests;
    CheckList checks;
} ClaimBatch;

/* Where a claim stands in its batch. */
typedef struct {
    size_t index, first_check, check_count;
    const Check *checks;
} ClaimPlace;

typedef struct {
    ErrorCode outcome;
    bool replayed;
    Gate gate; /* The one that refused it. */
    ClaimStamp stamp;
    Verdict verdict;
} Decision;

ClaimBatch claims_batch(Arena *arena, int64_t sale_id, ClaimKind kind);

/* `checks` must last until the decision has been read. */
ClaimPlace claims_add(ClaimBatch *batch, Claim claim, Credentials credentials, const Check *checks,
                      size_t check_count);

/* Redis takes nothing after `give_up_at_ms` on its own clock. */
Call claims_call(const ClaimBatch *batch, int64_t backlog_max, int64_t give_up_at_ms);
Decision claims_decision(const ClaimBatch *batch, const Call *call, ClaimPlace place);

/* Takes free units off sale. The stock in SQL follows once the worker has come to it. */
MUST_CHECK Error claims_withdraw(Store *store, int64_t sale_id, Claim claim);

/* `not_found` if Redis has the sale but no such claim; `unavailable` if it cannot tell. */
MUST_CHECK Error claims_find(Store *store, ClaimStamp stamp, int64_t buyer_id, Claim *claim);
MUST_CHECK Error claims_find_entrant(Store *store, int64_t sale_id, int64_t buyer_id,
                                     Entrant *entrant);
