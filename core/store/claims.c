#include "store/claims.h"

#include "base/pack.h"
#include "store/counters.h"
#include "store/lost_claims.h"
#include "store/sale_state.h"

enum { DECISION_SIZE = 3 + 3 * NUMBER_SIZE + 2 * TIME_SIZE };

ClaimBatch claims_batch(Arena *arena, int64_t sale_id, ClaimKind kind)
{
    const Buffer empty = { .arena = arena };
    return (ClaimBatch){ sale_id,         kind,
                         .claims = empty, .notes = empty,
                         .checks = empty, .credentials = empty };
}

size_t claims_add(ClaimBatch *batch, Claim claim, Credentials credentials, const Check *checks,
                  size_t check_count)
{
    INVARIANT(batch->count < BATCH_SIZE_MAX);
    pack_int(&batch->credentials, credentials.work_bits, 1);
    pack_int(&batch->credentials, credentials.account_created_at_ms, TIME_SIZE);
    pack_int(&batch->credentials, credentials.has_email, 1);
    pack_int(&batch->notes, (int64_t)check_count, 1);
    pack_int(&batch->notes, claim.option == 0, 1);
    claim.option = claim.option ? claim.option : 1;
    claim_pack(&batch->claims, &claim);
    for (size_t i = 0; i < check_count; i++)
        counters_pack_check(&batch->checks, &checks[i]);
    return batch->count++;
}

Call claims_call(const ClaimBatch *batch, int64_t backlog_max, int64_t give_up_at_ms)
{
    Call call = sale_state_list_call(
        batch->claims.arena, batch->kind == CLAIM_ENTER ? "enter" : "claim", batch->sale_id);
    call_key(&call, "buyers", batch->sale_id);
    counters_add_keys(&call, batch->sale_id);
    call_add_int(&call, backlog_max);
    call_add_int(&call, give_up_at_ms);
    call_add(&call, buffer_str(&batch->claims));
    call_add(&call, buffer_str(&batch->notes));
    call_add(&call, buffer_str(&batch->checks));
    call_add(&call, buffer_str(&batch->credentials));
    return call;
}

Decision claims_decision(const ClaimBatch *batch, const Call *call, size_t place)
{
    if (call->error.code)
        return (Decision){ .outcome = call->error.code };
    const Reply decisions = reply_item(call->reply, 1);
    if (decisions.text.len == 0)
        return (Decision){ .outcome = (ErrorCode)decisions.integer };

    INVARIANT(decisions.text.len == batch->count * DECISION_SIZE);
    Str packed = { decisions.text.ptr + place * DECISION_SIZE, DECISION_SIZE };
    Decision decision = { .stamp.sale_id = batch->sale_id,
                          .verdict.now_ms = reply_item(call->reply, 0).integer };
    decision.outcome = (ErrorCode)unpack_int(&packed, 1);
    const int64_t remark = unpack_int(&packed, 1);
    decision.replayed = !decision.outcome && remark;
    decision.gate = decision.outcome ? (Gate)remark : GATE_NONE;
    decision.stamp.number = unpack_int(&packed, NUMBER_SIZE);
    decision.stamp.at_ms = unpack_int(&packed, TIME_SIZE);
    decision.verdict.refused = decision.outcome == ERR_RATE_LIMITED;
    decision.verdict.check = (size_t)unpack_int(&packed, 1);
    decision.verdict.count = unpack_int(&packed, NUMBER_SIZE);
    decision.verdict.ends_at_ms = unpack_int(&packed, TIME_SIZE);
    decision.verdict.noticed = (uint32_t)unpack_int(&packed, NUMBER_SIZE);
    return decision;
}

Error claims_withdraw(Store *store, int64_t sale_id, Claim claim)
{
    Buffer packed = { .arena = store->arena };
    claim_pack(&packed, &claim);
    Call call = sale_state_list_call(store->arena, "withdraw", sale_id);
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

    ClaimStamp stamp = { sale_id, unpack_int(&packed, NUMBER_SIZE) };
    stamp.at_ms = unpack_int(&packed, TIME_SIZE);
    const Claim claim = claim_unpack(&packed);
    *entrant = (Entrant){ stamp, buyer_id, claim.option, claim.quantity, .state = ENTRANT_QUEUED };
    return OK;
}
