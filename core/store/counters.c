#include "store/counters.h"

#include "base/pack.h"
#include "shop/claim.h"

void counters_pack_check(Buffer *buffer, const Check *check)
{
    pack_int(buffer, (int64_t)check->counter, sizeof check->counter);
    pack_int(buffer, check->period_ms, TIME_SIZE);
    pack_int(buffer, check->limit < UINT32_MAX ? check->limit : UINT32_MAX, NUMBER_SIZE);
    pack_int(buffer, check->monitors, 1);
}

/* Each check has a key of its own, which may be on any shard, so each is a call of its own. */
Error counters_pass(Store *store, const Check *checks, size_t count, Verdict *verdict)
{
    *verdict = (Verdict){ 0 };
    for (size_t i = 0; i < count && !verdict->refused; i++) {
        Buffer packed = { .arena = store->arena };
        counters_pack_check(&packed, &checks[i]);
        Call call = call_of(store->arena, "count", (int)(checks[i].counter % TAG_COUNT));
        call_key(&call, "counter", (int64_t)checks[i].counter);
        call_add(&call, buffer_str(&packed));
        TRY(redis_run(store->redis, &call, 1));

        const bool refused = reply_item(call.reply, 0).integer;
        if (refused || i == 0 || checks[i].period_ms > checks[verdict->check].period_ms)
            *verdict =
                (Verdict){ refused, i, reply_item(call.reply, 1).integer,
                           reply_item(call.reply, 2).integer, reply_item(call.reply, 3).integer };
    }
    return OK;
}
