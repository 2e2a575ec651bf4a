#include "round.h"

void round_reset(Round *round)
{
    arena_reset(&round->arena);
    *round = (Round){ .arena = round->arena, .calls.arena = &round->arena };
}

static Wait *add_wait(Request *request, Handler finish)
{
    Round *round = request->round;
    Wait *wait = ARENA_NEW(request->arena, Wait, 1);
    *wait = (Wait){ request, finish, .call = BUFFER_COUNT(&round->calls, Call) };
    *(round->last ? &round->last->next : &round->first) = wait;
    return request->wait = round->last = wait;
}

void round_wait_for_call(Request *request, Call call, Handler finish)
{
    add_wait(request, finish);
    *BUFFER_PUSH(&request->round->calls, Call) = call;
}

void round_wait_for_claim(Request *request, int64_t sale_id, Claim claim, Credentials credentials,
                          Handler finish)
{
    Round *round = request->round;
    Wait *wait = add_wait(request, finish);

    /* The kinds of one sale never share a slot. Calls run in order, so a sale that needs a second
     * batch still serves first come first. */
    const Wait **opener =
        &round->open_batches[(sale_id * CLAIM_KIND_COUNT + claim.kind) % OPEN_BATCH_SLOTS];
    if (!*opener || (*opener)->batch->sale_id != sale_id ||
        (*opener)->batch->count == BATCH_SIZE_MAX) {
        wait->batch = ARENA_NEW(request->arena, ClaimBatch, 1);
        *wait->batch = claims_batch(request->arena, sale_id, claim.kind);
        *BUFFER_PUSH(&round->calls, Call) = (Call){ 0 };
        *opener = wait;
    }
    wait->call = (*opener)->call;
    wait->batch = (*opener)->batch;
    wait->place =
        claims_add(wait->batch, claim, credentials, request->checks, request->check_count);
}

void round_seal(Round *round, int64_t backlog_max, int64_t give_up_at_ms)
{
    Call *calls = BUFFER_ITEMS(&round->calls, Call);
    for (const Wait *wait = round->first; wait; wait = wait->next) {
        if (wait->batch && wait->place.index == 0)
            calls[wait->call] = claims_call(wait->batch, backlog_max, give_up_at_ms);
    }
}

const Call *round_call_of(const Request *request)
{
    return &BUFFER_ITEMS(&request->round->calls, Call)[request->wait->call];
}

Decision round_decision_of(const Request *request)
{
    return claims_decision(request->wait->batch, round_call_of(request), request->wait->place);
}
