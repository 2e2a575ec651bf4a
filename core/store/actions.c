#include "store/actions.h"

void actions_add(Store *store, int64_t actor_id, const char *action, const char *target,
                 const char *detail)
{
    db_query(
        store->db,
        "INSERT INTO actions (at, actor_id, action, target, detail) VALUES ($1, $2, $3, $4, $5)",
        sql_int(store->now_ms), sql_int(actor_id), sql_text(action), sql_text(target ? target : ""),
        sql_text(detail ? detail : ""));
}

Rows actions_page(Store *store, int64_t before_id, int64_t limit)
{
    return db_query(
        store->db,
        "SELECT actions.*, name AS actor FROM actions JOIN accounts ON accounts.id = actor_id"
        " WHERE actions.id < $1 ORDER BY actions.id DESC LIMIT $2",
        sql_int(before_id), sql_int(limit));
}
