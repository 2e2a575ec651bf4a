#include "store/claims.h"

#include "base/pack.h"
#include "store/lost_claims.h"
#include "store/sale_state.h"

enum { DECISION_SIZE = 2, STAMP_SIZE = NUMBER_SIZE + TIME_SIZE };

ClaimBatch claims_batch(Arena *arena, int64_t sale_id, ClaimKind kind)
{
    return (ClaimBatch){ sale_id, kind, .buyers.arena = arena, .requests.arena = arena,
                         .checks = counters_list(arena) };
}

ClaimPlace claims_add(ClaimBatch *batch, Claim claim, Credentials credentials, const Check *checks,
                      size_t check_count)
{
    INVARIANT(batch->count < BATCH_SIZE_MAX);
    const ClaimPlace place = { batch->count++, batch->checks.count, check_count, checks };
    const bool leaves_option_out = claim.option == 0;
    claim.option = leaves_option_out ? 1 : claim.option;
    pack_int(&batch->buyers, claim.buyer_id, BUYER_SIZE);
    claim_pack(&batch->requests, &claim);
    pack_int(&batch->requests, leaves_option_out, 1);
    pack_int(&batch->requests, credentials.work_bits, 1);
    pack_int(&batch->requests, credentials.account_created_at_ms, TIME_SIZE);
    pack_int(&batch->requests, credentials.has_email, 1);
    counters_add(&batch->checks, batch->count, claim.kind == CLAIM_BUY, checks, check_count);
    return place;
}

Call claims_call(const ClaimBatch *batch, int64_t backlog_max, int64_t give_up_at_ms)
{
    Buffer packed = batch->buyers;
    buffer_add(&packed, buffer_str(&batch->requests));
    pack_int(&packed, backlog_max, TIME_SIZE);
    pack_int(&packed, give_up_at_ms, TIME_SIZE);

    Call call = sale_state_list_call(packed.arena, batch->kind == CLAIM_ENTER ? "enter" : "claim",
                                     batch->sale_id);
    call_key(&call, "buyers", batch->sale_id);
    counters_add_keys(&call, batch->sale_id);
    call_add(&call, counters_pack(&batch->checks));
    call_add(&call, buffer_str(&packed));
    return call;
}

/* `count` items of one size from the `first` on. */
static Str items_of(Str bytes, size_t size, size_t first, size_t count)
{
    INVARIANT(bytes.len >= (first + count) * size);
    return (Str){ bytes.ptr + first * size, count * size };
}

static Str take_items(Str *rest, size_t size, size_t count)
{
    const Str taken = items_of(*rest, size, 0, count);
    *rest = (Str){ rest->ptr + taken.len, rest->len - taken.len };
    return taken;
}

static ClaimStamp unpack_stamp(Str *rest, int64_t sale_id)
{
    ClaimStamp stamp = { sale_id, unpack_int(rest, NUMBER_SIZE) };
    stamp.at_ms = unpack_int(rest, TIME_SIZE);
    return stamp;
}

Decision claims_decision(const ClaimBatch *batch, const Call *call, ClaimPlace place)
{
    Str rest = call->reply.text;
    if (call->error.code || !rest.len)
        return (Decision){ call->error.code ? call->error.code : (ErrorCode)call->reply.integer };

    const int64_t now_ms = unpack_int(&rest, TIME_SIZE);
    const int64_t last_number = unpack_int(&rest, NUMBER_SIZE);
    Str own =
        items_of(take_items(&rest, DECISION_SIZE, batch->count), DECISION_SIZE, place.index, 1);
    const Str windows = items_of(take_items(&rest, WINDOW_SIZE, batch->checks.count), WINDOW_SIZE,
                                 place.first_check, place.check_count);
    const int64_t outcome = unpack_int(&own, 1), detail = unpack_int(&own, 1);

    Decision decision = { .stamp = { batch->sale_id, last_number + detail, now_ms },
                          .verdict = counters_judge(place.checks, windows,
                                                    outcome == ERR_RATE_LIMITED, now_ms) };
    if (outcome == OUTCOME_REPLAYED) {
        Str stamp = items_of(rest, STAMP_SIZE, (size_t)detail - 1, 1);
        decision.replayed = true;
        decision.stamp = unpack_stamp(&stamp, batch->sale_id);
    } else if (outcome) {
        decision.outcome = (ErrorCode)outcome;
        decision.gate = (Gate)detail;
    }
    return decision;
}

Error claims_withdraw(Store *store, int64_t sale_id, Claim claim)
{
    Buffer packed = { .arena = store->arena };
    claim_pack(&packed, &claim);
    Call call = sale_state_list_call(store->arena, "withdraw", sale_id);
    call_key(&call, "buyers", sale_id);
    call_add(&call, buffer_str(&packed));
    call_add_int(&call, claim.option);
    call_add_int(&call, claim.quantity);
    TRY(redis_run(store->redis, &call, 1));
    return fail((ErrorCode)call.reply.integer, NULL);
}

/* Asks for one of a buyer's records; `call` has the function's other arguments. */
static Error find_record(Store *store, Call *call, int64_t sale_id, Str *packed)
{
    call_key(call, "buyers", sale_id);
    TRY(redis_run(store->redis, call, 1));
    *packed = reply_item(call->reply, 1).text;
    return fail((ErrorCode)reply_item(call->reply, 0).integer, NULL);
}

static Error find_receipt(Store *store, ClaimStamp stamp, int64_t buyer_id, Claim *claim)
{
    Call call = sale_state_call(store->arena, "receipt", stamp.sale_id);
    call_add_int(&call, buyer_id);
    call_add_int(&call, stamp.number);
    call_add_int(&call, stamp.at_ms);
    Str packed;
    TRY(find_record(store, &call, stamp.sale_id, &packed));
    *claim = claim_unpack(&packed);
    return OK;
}

Error claims_find(Store *store, ClaimStamp stamp, int64_t buyer_id, Claim *claim)
{
    if (lost_claims_is_settled(store, stamp))
        return fail(ERR_NOT_FOUND, NULL);
    const Error error = find_receipt(store, stamp, buyer_id, claim);
    if (error.code == ERR_NOT_FOUND)
        TRY(lost_claims_settle(store, stamp));
    return error;
}

Error claims_find_entrant(Store *store, int64_t sale_id, int64_t buyer_id, Entrant *entrant)
{
    Call call = sale_state_call(store->arena, "entrant", sale_id);
    call_add_int(&call, buyer_id);
    Str packed;
    TRY(find_record(store, &call, sale_id, &packed));

    const ClaimStamp stamp = unpack_stamp(&packed, sale_id);
    const Claim claim = claim_unpack(&packed);
    *entrant = (Entrant){ stamp, buyer_id, claim.option, claim.quantity, .state = ENTRANT_QUEUED };
    return OK;
}
