#include "metrics.h"

#include "base/clock.h"
#include "route.h"
#include "store/traffic.h"
#include "store/vitals.h"

#include <inttypes.h>

/* The samples of one name. No label holds a user's text, so none needs escaping. */
typedef struct {
    Buffer *text;
    const char *name;
    bool is_duration; /* Its values are given in milliseconds, and written in seconds. */
} Family;

static Family family(Buffer *text, const char *type, const char *name, const char *help)
{
    buffer_printf(text, "# HELP seckill_%s %s\n# TYPE seckill_%s %s\n", name, help, name, type);
    return (Family){ text, name, strstr(name, "_seconds") != NULL };
}

static const char *seconds_of(Arena *arena, int64_t duration_ms)
{
    return arena_printf(arena, "%.15g", (double)duration_ms / SECOND_MS);
}

/* `labels` is all that follows the name. */
PRINTF_LIKE(3) static void sample(Family family, int64_t value, const char *labels, ...)
{
    Arena *arena = family.text->arena;
    va_list arguments;
    va_start(arguments, labels);
    buffer_printf(family.text, "seckill_%s%s %s\n", family.name,
                  arena_vprintf(arena, labels, arguments),
                  family.is_duration ? seconds_of(arena, value) : str_from_int(arena, value).ptr);
    va_end(arguments);
}

static void gauge(Buffer *text, const char *name, int64_t value, const char *help)
{
    sample(family(text, "gauge", name, help), value, "%s", "");
}

/* One sample for each row, labelled by the column `label`. */
static void gauges(Family family, Rows rows, const char *label, const char *column)
{
    EACH_ROW (row, rows)
        sample(family, row_int(row, column), "{%s=\"%s\"}", label, row_text(row, label));
}

static void write_latencies(Family durations, const char *pool, const Traffic *traffic)
{
    const Family counts = { durations.text, durations.name };
    int64_t count = 0;
    for (size_t i = 0; i < LATENCY_BUCKETS; i++) {
        count += traffic->latencies[i];
        sample(counts, count, "_bucket{pool=\"%s\",le=\"%s\"}", pool,
               i + 1 < LATENCY_BUCKETS ? seconds_of(counts.text->arena, latency_bounds_ms[i])
                                       : "+Inf");
    }
    sample(durations, traffic->total_ms, "_sum{pool=\"%s\"}", pool);
    sample(counts, count, "_count{pool=\"%s\"}", pool);
}

static void write_traffic(Buffer *text, const Traffic *traffic)
{
    const Family replies = family(text, "counter", "replies_total", "Replies of all processes.");
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        for (ErrorCode code = 0; code < ERROR_COUNT; code++)
            sample(replies, traffic[pool].replies[code], "{pool=\"%s\",code=\"%s\"}",
                   pool_names[pool], error_rows[code].name);
    }
    const Family durations =
        family(text, "histogram", "reply_seconds", "From reading a request to its reply.");
    for (Pool pool = 0; pool < POOL_COUNT; pool++)
        write_latencies(durations, pool_names[pool], &traffic[pool]);
}

static Error write_redis(Store *store, Buffer *text)
{
    Traffic traffic[POOL_COUNT];
    TRY(traffic_read(store, pool_names, POOL_COUNT, traffic));
    write_traffic(text, traffic);

    ListVitals lists;
    TRY(vitals_of_lists(store, &lists));
    gauge(text, "queued_claims", lists.claims, "Claims that wait for the worker.");
    gauge(text, "queued_products", lists.lists, "Products whose lists hold claims.");
    gauge(text, "queue_age_seconds", lists.oldest_ms, "The age of the oldest queued claim.");
    gauge(text, "unloaded_tags", lists.unloaded_tags, "Tags, of 64, that wait for a rebuild.");

    RedisVitals redis;
    if (!vitals_of_redis(store, &redis).code) /* An ACL may forbid INFO. */
        gauge(text, "redis_memory_bytes", redis.memory_size, "Memory in use on all primaries.");
    return OK;
}

static Error write_records(Store *store, Buffer *text)
{
    const Rows outbox = vitals_of_outbox(store), orders = vitals_of_orders(store);
    const int64_t effects = vitals_waiting_effects(store), overdue_ms = vitals_overdue_ms(store);
    const int64_t unreadable = vitals_unreadable_entries(store);
    TRY(db_take_failure(store->db, OK));

    gauges(family(text, "gauge", "orders", "Orders by state."), orders, "state", "orders");
    gauge(text, "overdue_seconds", overdue_ms, "How far an order is past its deadline, at most.");
    gauge(text, "waiting_effects", effects, "Changes that Redis has not been told of.");
    gauge(text, "unreadable_entries", unreadable, "List entries that were set aside.");
    gauges(family(text, "gauge", "outbox_calls", "Calls to the outside that are due or failing."),
           outbox, "channel", "due");
    gauges(family(text, "gauge", "outbox_age_seconds", "How long the oldest of them has waited."),
           outbox, "channel", "oldest_ms");
    gauges(family(text, "gauge", "outbox_stuck_calls", "Calls that need a person."), outbox,
           "channel", "stuck");
    return OK;
}

void metrics_write(Store *store, Buffer *text)
{
    sample(family(text, "gauge", "build_info", "The release that answers."), 1,
           "{version=\"" SECKILL_VERSION "\"}");
    const bool redis_is_up = !write_redis(store, text).code;
    const bool database_is_up = !write_records(store, text).code;
    gauge(text, "redis_up", redis_is_up, "Whether all of Redis answers.");
    gauge(text, "database_up", database_is_up, "Whether SQL answers.");
}
