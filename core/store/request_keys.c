#include "store/request_keys.h"

#include "base/clock.h"

#define KEPT_MS (30 * DAY_MS)

enum { KEYS_A_STEP = 1000 };

Error request_keys_use(Store *store, const char *scope, int64_t key_hash, const char *meaning,
                       bool *seen)
{
    const Rows earlier =
        db_query(store->db, "SELECT meaning FROM request_keys WHERE scope = $1 AND key_hash = $2",
                 sql_text(scope), sql_int(key_hash));
    *seen = earlier.count;
    if (*seen && strcmp(row_text(rows_first(&earlier), "meaning"), meaning) != 0)
        return fail(ERR_IDEMPOTENCY_MISMATCH, NULL);
    if (!*seen)
        db_query(store->db,
                 "INSERT INTO request_keys (scope, key_hash, meaning, used_at)"
                 " VALUES ($1, $2, $3, $4)",
                 sql_text(scope), sql_int(key_hash), sql_text(meaning), sql_int(store->now_ms));
    return OK;
}

int64_t request_keys_made_id(Store *store, const char *scope, int64_t key_hash)
{
    return db_query_int(store->db,
                        "SELECT made_id FROM request_keys WHERE scope = $1 AND key_hash = $2",
                        sql_text(scope), sql_int(key_hash));
}

void request_keys_set_made_id(Store *store, const char *scope, int64_t key_hash, int64_t id)
{
    db_query(store->db, "UPDATE request_keys SET made_id = $3 WHERE scope = $1 AND key_hash = $2",
             sql_text(scope), sql_int(key_hash), sql_int(id));
}

static Error delete_through(Store *store, int64_t used_at_ms)
{
    db_query(store->db, "DELETE FROM request_keys WHERE used_at <= $1", sql_int(used_at_ms));
    return OK;
}

Error request_keys_prune(Store *store, bool *more)
{
    const Rows old = db_query(
        store->db, "SELECT used_at FROM request_keys WHERE used_at < $1 ORDER BY used_at LIMIT $2",
        sql_int(store->now_ms - KEPT_MS), sql_int(KEYS_A_STEP));
    *more = old.count == KEYS_A_STEP;
    if (!old.count)
        return OK;
    return DB_WRITE(store->db,
                    delete_through(store, row_int((Row){ &old, old.count - 1 }, "used_at")));
}
