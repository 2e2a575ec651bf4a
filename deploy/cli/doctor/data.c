/* Redis and SQL, and what has piled up in them. */
#include "doctor/doctor.h"

#include "base/clock.h"
#include "store/vitals.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    SKEW_NOTICED_MS = 250,
    SKEW_HARMFUL_MS = 5000,
    MEMORY_TIGHT_PERCENT = 70,
    MEMORY_FULL_PERCENT = 95,
    WORKER_LATE_MS = 5000,
    WORKER_STUCK_MS = 60000,
    OUTBOX_LATE_MS = 300000,
};

static void report_skew(Doctor *doctor, const char *server, int64_t skew_ms)
{
    const int64_t size_ms = llabs(skew_ms);
    doctor_report(doctor, grade_of(size_ms > SKEW_NOTICED_MS, size_ms > SKEW_HARMFUL_MS),
                  "let every host take its time from NTP: windows and deadlines depend on it",
                  "%s clock: %+" PRId64 " ms from this one", server, skew_ms);
}

/* False if there is no use in asking Redis more. */
static bool check_redis_settings(Doctor *doctor)
{
    const char *warning = NULL;
    const Error error = redis_review(doctor->store->redis, doctor->store->arena, &warning);
    doctor_report(doctor, grade_of(warning, error.code),
                  error.code == ERR_UNAVAILABLE ? "start it, and check redis.url and its log"
                                                : "change that, and restart Redis",
                  "Redis: %s",
                  error.code ? error.detail
                  : warning  ? warning
                             : "syncs every write, and evicts nothing");
    return error.code != ERR_UNAVAILABLE;
}

static void check_lists(Doctor *doctor)
{
    Store *store = doctor->store;
    const char *mend = "see log/worker.log, and whether `seckill status` lists a worker";
    ListVitals lists;
    const Error error = vitals_of_lists(store, &lists);
    if (error.code || lists.unloaded_tags) {
        doctor_report(doctor, GRADE_PROBLEM, mend, "sales: %s",
                      error.code ? error.detail
                                 : "not loaded into Redis, so nothing can be bought");
        return;
    }
    const bool is_paced = store->settings.worker_orders_per_second;
    doctor_report(
        doctor,
        grade_of(lists.oldest_ms > WORKER_LATE_MS, !is_paced && lists.oldest_ms > WORKER_STUCK_MS),
        is_paced ? "raise worker.orders_per_second" : mend,
        "lists: %" PRId64 " claims queued, for up to %" PRId64 " s", lists.claims,
        lists.oldest_ms / SECOND_MS);
}

void doctor_check_redis(Doctor *doctor)
{
    if (!doctor->supervisor && !*doctor->store->settings.redis_url) {
        doctor_report(doctor, GRADE_OK, NULL, "Redis: not checked, since the shop is stopped");
        return;
    }
    if (!check_redis_settings(doctor))
        return;
    RedisVitals redis;
    if (!vitals_of_redis(doctor->store, &redis).code) {
        const int64_t percent = redis.fullest_percent;
        report_skew(doctor, "Redis", redis.skew_ms);
        if (percent)
            doctor_report(doctor,
                          grade_of(percent > MEMORY_TIGHT_PERCENT, percent > MEMORY_FULL_PERCENT),
                          "raise maxmemory: a full Redis refuses every buy",
                          "Redis memory: %" PRId64 "%% of maxmemory", percent);
    }
    if (doctor->supervisor)
        check_lists(doctor);
}

static void check_outbox(Doctor *doctor)
{
    const Rows channels = vitals_of_outbox(doctor->store);
    EACH_ROW (row, channels) {
        const int64_t stuck = row_int(row, "stuck"), oldest_ms = row_int(row, "oldest_ms");
        doctor_report(doctor, grade_of(stuck || oldest_ms > OUTBOX_LATE_MS, false),
                      "an admin's dashboard gives the cause of each; mend it, and retry them there",
                      "outbox, %s: %" PRId64 " calls due, for up to %" PRId64 " s; %" PRId64
                      " stuck",
                      row_text(row, "channel"), row_int(row, "due"), oldest_ms / SECOND_MS, stuck);
    }
}

void doctor_check_records(Doctor *doctor)
{
    Store *store = doctor->store;
    const int64_t unreadable = vitals_unreadable_entries(store);
    doctor_report(doctor, grade_of(unreadable, false),
                  "their claims have failed; find what else writes to this Redis, then empty the"
                  " table unreadable_entries",
                  "unreadable list entries: %" PRId64, unreadable);
    check_outbox(doctor);
    if (*store->settings.database_url) {
        const bool is_durable = vitals_database_is_durable(store);
        const int64_t skew_ms = vitals_database_skew_ms(store);
        const Error error = db_take_failure(store->db, OK);
        doctor_report(doctor, grade_of(!is_durable, error.code),
                      "set fsync and synchronous_commit to on, and check its log", "PostgreSQL: %s",
                      error.code   ? error.detail
                      : is_durable ? "syncs every commit"
                                   : "may lose orders in a power cut");
        if (!error.code)
            report_skew(doctor, "PostgreSQL", skew_ms);
    }
    const Error error = db_take_failure(store->db, OK);
    if (error.code)
        doctor_report(doctor, GRADE_PROBLEM, "check the disk, or restore a backup", "%s",
                      error.detail);
}
