#include "store/vitals.h"

#include "base/clock.h"
#include "store/queue.h"
#include "store/redis_shards.h"

#include <stdlib.h>
#include <sys/param.h>

Error vitals_of_lists(Store *store, ListVitals *vitals)
{
    Survey survey;
    TRY(queue_survey(store, &survey));
    *vitals = (ListVitals){ .unloaded_tags = __builtin_popcountll(survey.unloaded_tags) };
    for (size_t i = 0; i < BUFFER_COUNT(&survey.products, int64_t); i++) {
        int64_t claims, age_ms;
        TRY(queue_backlog(store, BUFFER_ITEMS(&survey.products, int64_t)[i], &claims, &age_ms));
        vitals->lists += claims > 0;
        vitals->claims += claims;
        vitals->oldest_ms = MAX(vitals->oldest_ms, age_ms);
    }
    return OK;
}

/* How far outside the time of the asking a server's answer lies. */
static int64_t skew_of(int64_t answer_ms, int64_t asked_at_ms)
{
    return answer_ms < asked_at_ms ? answer_ms - asked_at_ms : MAX(answer_ms - clock_now_ms(), 0);
}

static int64_t info_number(Reply info, const char *label)
{
    const char *found = strstr(info.text.ptr, label);
    return found ? strtoll(found + strlen(label), NULL, 10) : 0;
}

static Error add_node(Store *store, RedisNode *node, RedisVitals *vitals)
{
    if (!redis_shards_reach(store->redis, node))
        return fail(ERR_UNAVAILABLE, "Redis does not answer");
    const int64_t asked_at_ms = clock_now_ms();
    Reply info;
    TRY(redis_node_ask(node, store->arena, "INFO server memory", &info));

    const int64_t skew_ms = skew_of(info_number(info, "\nserver_time_usec:") / 1000, asked_at_ms);
    const int64_t used = info_number(info, "\nused_memory:");
    const int64_t allowed = info_number(info, "\nmaxmemory:");
    vitals->memory_size += used;
    vitals->fullest_percent = MAX(vitals->fullest_percent, allowed ? used * 100 / allowed : 0);
    vitals->skew_ms = llabs(skew_ms) > llabs(vitals->skew_ms) ? skew_ms : vitals->skew_ms;
    return OK;
}

Error vitals_of_redis(Store *store, RedisVitals *vitals)
{
    *vitals = (RedisVitals){ 0 };
    redis_shards_refresh(store->redis, store->arena);
    RedisNode *const *owners = store->redis->owners;
    for (int tag = 0; tag < TAG_COUNT; tag++) {
        int first = 0;
        while (owners[first] != owners[tag])
            first++;
        if (first == tag)
            TRY(add_node(store, owners[tag], vitals));
    }
    return OK;
}

Rows vitals_of_outbox(Store *store)
{
    return db_query(store->db,
                    "SELECT channel, SUM(is_due) AS due, SUM(needs_person) AS stuck,"
                    " MAX(is_due * ($1 - since)) AS oldest_ms FROM"
                    " (SELECT channel, needs_person, COALESCE(failing_since, due_at, $1) AS since,"
                    " CASE WHEN failures > 0 OR lane < 2 AND COALESCE(due_at, 0) <= $1"
                    " THEN 1 ELSE 0 END AS is_due FROM outbox) calls"
                    " GROUP BY channel ORDER BY channel",
                    sql_int(store->now_ms));
}

Rows vitals_of_orders(Store *store)
{
    return db_query(store->db, "SELECT state, SUM(orders) AS orders FROM tallies WHERE sale_id = 0"
                               " GROUP BY state ORDER BY state");
}

int64_t vitals_waiting_effects(Store *store)
{
    return db_query_int(store->db, "SELECT COUNT(*) FROM effects");
}

int64_t vitals_overdue_ms(Store *store)
{
    return db_query_int(store->db, "SELECT $1 - MIN(due_at) FROM orders WHERE due_at < $1",
                        sql_int(store->now_ms));
}

int64_t vitals_unreadable_entries(Store *store)
{
    return db_query_int(store->db, "SELECT COUNT(*) FROM unreadable_entries");
}

int64_t vitals_database_skew_ms(Store *store)
{
    const int64_t asked_at_ms = clock_now_ms();
    return skew_of(
        db_query_int(store->db, "SELECT CAST(EXTRACT(EPOCH FROM now()) * 1000 AS BIGINT)"),
        asked_at_ms);
}

bool vitals_database_is_durable(Store *store)
{
    return db_query_int(store->db, "SELECT current_setting('fsync') = 'on'"
                                   " AND current_setting('synchronous_commit') <> 'off'");
}
