#include "store/counters.h"

#include "base/clock.h"
#include "base/pack.h"
#include "shop/claim.h"

CheckList counters_list(Arena *arena)
{
    return (CheckList){ .names.arena = arena, .rules.arena = arena };
}

void counters_add(CheckList *list, size_t caller, bool is_buy, const Check *checks, size_t count)
{
    for (const Check *check = checks; check < checks + count; check++) {
        const bool can_refuse = !check->monitors && check->limit < UINT32_MAX;
        pack_int(&list->names, (int64_t)check->counter, sizeof check->counter);
        pack_int(&list->rules, (int64_t)caller, 1);
        pack_int(&list->rules, check->period_ms, TIME_SIZE);
        pack_int(&list->rules, can_refuse ? check->limit : UINT32_MAX, NUMBER_SIZE);
        /* By receipt. A longer window must end when the rules change, and outlast a rebuild. */
        pack_int(&list->rules, is_buy && check->is_private && check->period_ms <= SECOND_MS, 1);
    }
    list->count += count;
}

Str counters_pack(const CheckList *list)
{
    Buffer packed = list->names;
    buffer_add(&packed, buffer_str(&list->rules));
    return buffer_str(&packed);
}

Verdict counters_judge(const Check *checks, Str windows, bool refused, int64_t now_ms)
{
    Verdict verdict = { .refused = refused, .now_ms = now_ms };
    for (size_t i = 0; windows.len; i++) {
        const int64_t count = unpack_int(&windows, NUMBER_SIZE);
        const int64_t ends_at_ms = unpack_int(&windows, TIME_SIZE);
        if (!count) /* The check before it has refused. */
            break;
        verdict.noticed |= (uint32_t)(checks[i].monitors && count - 1 == checks[i].limit) << i;
        if (refused || i == 0 || checks[i].period_ms > checks[verdict.check].period_ms) {
            verdict.check = i;
            verdict.count = count;
            verdict.ends_at_ms = ends_at_ms;
        }
    }
    return verdict;
}

void counters_add_keys(Call *call, int64_t sale_id)
{
    call_key(call, "counters", sale_id);
    call_key(call, "older-counters", sale_id);
}

static Call call_without_keys(Arena *arena, const char *function, int tag, const Check *checks,
                              size_t count)
{
    CheckList list = counters_list(arena);
    counters_add(&list, 1, false, checks, count);
    Call call = call_of(arena, function, tag);
    call_add(&call, counters_pack(&list));
    return call;
}

Call counters_call(Arena *arena, int64_t sale_id, const Check *checks, size_t count)
{
    Call call = call_without_keys(arena, "count", id_tag_of_sale(sale_id), checks, count);
    counters_add_keys(&call, sale_id);
    return call;
}

Verdict counters_verdict(const Call *call, const Check *checks)
{
    return counters_judge(checks, reply_item(call->reply, 1).text,
                          reply_item(call->reply, 0).integer, reply_item(call->reply, 2).integer);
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

        Verdict part = counters_verdict(&call, checks + first);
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
