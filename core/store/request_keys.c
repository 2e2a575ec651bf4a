#include "store/request_keys.h"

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
                 "INSERT INTO request_keys (scope, key_hash, meaning) VALUES ($1, $2, $3)",
                 sql_text(scope), sql_int(key_hash), sql_text(meaning));
    return OK;
}
