#include "store/queue.h"

#include "shop/claim.h"

Error queue_survey(Store *store, Survey *survey)
{
    Call *calls = ARENA_NEW(store->arena, Call, TAG_COUNT);
    for (int tag = 0; tag < TAG_COUNT; tag++) {
        calls[tag] = call_of(store->arena, "survey", tag);
        call_key(&calls[tag], "loaded", 0);
        call_key(&calls[tag], "work", 0);
    }
    const Error error = redis_run(store->redis, calls, TAG_COUNT);

    *survey = (Survey){ .products.arena = store->arena };
    for (int tag = 0; tag < TAG_COUNT; tag++) {
        survey->silent_tags |= (uint64_t)(calls[tag].error.code != ERR_NONE) << tag;
        if (calls[tag].error.code)
            continue;
        survey->unloaded_tags |= (uint64_t)!reply_item(calls[tag].reply, 0).integer << tag;
        const Reply products = reply_item(calls[tag].reply, 1);
        for (size_t i = 0; i < products.count; i++)
            *BUFFER_PUSH(&survey->products, int64_t) = reply_int(products.items[i]);
    }
    return error;
}

static Call list_call(Store *store, const char *function, const char *worker, int64_t product_id)
{
    Call call = call_of(store->arena, function, id_tag_of_product(product_id));
    call_key(&call, "lease", product_id);
    call_key(&call, "queue", product_id);
    call_key(&call, "backlog", product_id);
    call_key(&call, "work", 0);
    call_add(&call, str_of(worker));
    call_add_int(&call, product_id);
    return call;
}

Error queue_peek(Store *store, const char *worker, Range *ranges, size_t count)
{
    Call *calls = ARENA_NEW(store->arena, Call, count);
    for (size_t i = 0; i < count; i++) {
        calls[i] = list_call(store, "peek", worker, ranges[i].product_id);
        call_add_int(&calls[i], ranges[i].claims_max);
    }
    TRY(redis_run_some(store->redis, calls, count));
    for (size_t i = 0; i < count; i++)
        ranges[i].entries = calls[i].reply;
    return OK;
}

Error queue_trim(Store *store, const char *worker, Range *ranges, size_t count)
{
    Call *calls = ARENA_NEW(store->arena, Call, count);
    size_t call_count = 0;
    for (const Range *range = ranges; range < ranges + count; range++) {
        if (!range->entries.count)
            continue;
        Call *call = &calls[call_count++];
        *call = list_call(store, "trim", worker, range->product_id);
        call_add(call, range->entries.items[0].text);
        call_add_int(call, (int64_t)range->entries_done);
        call_add_int(call, range->claims_done);
        call_add(call, range->rest.len ? range->rest : STR(""));
        call_add_int(call, (int64_t)range->entries.count - 1);
        call_add(call, range->entries.items[range->entries.count - 1].text);
    }
    TRY(redis_run_some(store->redis, calls, call_count));
    for (size_t i = 0; i < count; i++)
        ranges[i].has_more = ranges[i].entries.count && calls++->reply.integer;
    return OK;
}

Error queue_backlog(Store *store, int64_t product_id, int64_t *claims, int64_t *age_ms)
{
    Call call = list_call(store, "backlog", "", product_id);
    TRY(redis_run(store->redis, &call, 1));
    Entry head;
    const bool waits = entry_parse(reply_item(call.reply, 1).text, &head);
    *claims = reply_int(reply_item(call.reply, 0));
    *age_ms = waits ? reply_item(call.reply, 2).integer - head.first.at_ms : 0;
    return OK;
}
