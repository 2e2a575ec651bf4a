#include "store/conveyor.h"

enum { CALLS_A_BATCH = 100 };

Arena *conveyor_arena(Conveyor *conveyor)
{
    return &conveyor->arenas[conveyor->batches % COUNT_OF(conveyor->arenas)];
}

static Error receive(Conveyor *conveyor)
{
    Call *calls = BUFFER_ITEMS(&conveyor->sent, Call);
    const size_t count = BUFFER_COUNT(&conveyor->sent, Call);
    conveyor->sent = (Buffer){ 0 };
    if (!count)
        return OK;
    TRY(redis_receive(conveyor->store->redis, calls, count));
    if (conveyor->awaited_reply && !str_is(calls[count - 1].reply.text, conveyor->awaited_reply))
        return fail(ERR_BUSY, "another process is doing the same in Redis");
    return OK;
}

static Error send(Conveyor *conveyor, const char *awaited_reply)
{
    TRY(receive(conveyor));
    const Buffer batch = conveyor->gathered;
    if (!batch.len)
        return OK;
    TRY(redis_send(conveyor->store->redis, BUFFER_ITEMS(&batch, Call), BUFFER_COUNT(&batch, Call)));
    conveyor->sent = batch;
    conveyor->gathered = (Buffer){ 0 };
    conveyor->awaited_reply = awaited_reply;
    conveyor->batches++;
    arena_reset(conveyor_arena(conveyor));
    return OK;
}

Error conveyor_add_step(Conveyor *conveyor, Call call, const char *reply)
{
    conveyor->gathered.arena = conveyor_arena(conveyor);
    *BUFFER_PUSH(&conveyor->gathered, Call) = call;
    return reply || BUFFER_COUNT(&conveyor->gathered, Call) == CALLS_A_BATCH ? send(conveyor, reply)
                                                                             : OK;
}

Error conveyor_add(Conveyor *conveyor, Call call)
{
    return conveyor_add_step(conveyor, call, NULL);
}

Error conveyor_end(Conveyor *conveyor, Error outcome)
{
    if (!outcome.code)
        outcome = send(conveyor, NULL);
    const Error received = receive(conveyor);
    Error error = outcome.code ? outcome : received;
    if (error.code)
        error = failf(conveyor->store->arena, error.code, "%s", error.detail);
    for (size_t i = 0; i < COUNT_OF(conveyor->arenas); i++)
        arena_close(&conveyor->arenas[i]);
    return error;
}
