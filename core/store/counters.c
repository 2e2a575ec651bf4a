#include "store/counters.h"

#include "base/clock.h"
#include "base/pack.h"
#include "shop/claim.h"

void counters_pack_check(Buffer *buffer, const Check *check)
{
    pack_int(buffer, (int64_t)check->counter, sizeof check->counter);
    pack_int(buffer, check->period_ms, TIME_SIZE);
    pack_int(buffer, check->limit < UINT32_MAX ? check->limit : UINT32_MAX, NUMBER_SIZE);
    pack_int(buffer, check->monitors, 1);
}

void counters_add_keys(Call *call, int64_t sale_id)
{
    call_key(call, "counters", sale_id);
    call_key(call, "older-counters", sale_id);
}

static Call call_without_keys(Arena *arena, const char *function, int tag, const Check *checks,
                              size_t count)
{
    Buffer packed = { .arena = arena };
    for (size_t i = 0; i < count; i++)
        counters_pack_check(&packed, &checks[i]);
    Call call = call_of(arena, function, tag);
    call_add(&call, buffer_str(&packed));
    return call;
}

Call counters_call(Arena *arena, int64_t sale_id, const Check *checks, size_t count)
{
    const int tag = id_tag_of_product(id_product_of_sale(sale_id));
    Call call = call_without_keys(arena, "count", tag, checks, count);
    counters_add_keys(&call, sale_id);
    return call;
}

Verdict counters_verdict(const Call *call)
{
    return (Verdict){ .refused = reply_item(call->reply, 0).integer,
                      .check = (size_t)reply_item(call->reply, 1).integer,
                      .count = reply_item(call->reply, 2).integer,
                      .ends_at_ms = reply_item(call->reply, 3).integer,
                      .now_ms = reply_item(call->reply, 4).integer,
                      .noticed = (uint32_t)reply_item(call->reply, 5).integer };
}

/* For checks that have one owner. */
static Call caller_call(Arena *arena, const char *function, const Check *checks, size_t count)
{
    Call call = call_without_keys(arena, function, (int)(checks->owner % TAG_COUNT), checks, count);
    call_key(&call, "caller", (int64_t)checks->owner);
    return call;
}

/* The client's counters and the address's may be on different shards, so each is a call. */
Error counters_pass(Store *store, const Check *checks, size_t count, Verdict *verdict)
{
    *verdict = (Verdict){ 0 };
    for (size_t first = 0, end = 0; first < count && !verdict->refused; first = end) {
        const uint64_t owner = checks[first].owner;
        while (end < count && checks[end].owner == owner)
            end++;
        Call call = caller_call(store->arena, "count", checks + first, end - first);
        TRY(redis_run(store->redis, &call, 1));

        Verdict part = counters_verdict(&call);
        part.check += first;
        const uint32_t noticed = verdict->noticed | part.noticed << first;
        if (part.refused || first == 0 ||
            checks[part.check].period_ms > checks[verdict->check].period_ms)
            *verdict = part;
        verdict->noticed = noticed;
    }
    return OK;
}

Error counters_take_back(Store *store, const Check *checks, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Call call = caller_call(store->arena, "uncount", &checks[i], 1);
        TRY(redis_run(store->redis, &call, 1));
    }
    return OK;
}

int64_t counters_wait_s(const Verdict *verdict)
{
    return (verdict->ends_at_ms - verdict->now_ms + SECOND_MS - 1) / SECOND_MS;
}
