#include "store/lost_claims.h"

bool lost_claims_has(Store *store, ClaimStamp stamp)
{
    return db_query_int(store->db, "SELECT 1 FROM lost_claims WHERE ref = $1 AND claimed_at = $2",
                        sql_int(id_order_ref(stamp.sale_id, stamp.number)), sql_int(stamp.at_ms));
}

/* In this order, because a row is pruned only as the number passes it. */
bool lost_claims_is_settled(Store *store, ClaimStamp stamp)
{
    return lost_claims_has(store, stamp) ||
           stamp.number <= db_query_int(store->db, "SELECT last_claim FROM sales WHERE id = $1",
                                        sql_int(stamp.sale_id));
}

static Error fence_off(Store *store, ClaimStamp stamp)
{
    if (!lost_claims_is_settled(store, stamp))
        db_query(store->db, "INSERT INTO lost_claims (ref, claimed_at) VALUES ($1, $2)",
                 sql_int(id_order_ref(stamp.sale_id, stamp.number)), sql_int(stamp.at_ms));
    return OK;
}

Error lost_claims_settle(Store *store, ClaimStamp stamp)
{
    if (db_is_in_transaction(store->db))
        return fail(ERR_UNAVAILABLE, "the order is not stored yet");
    return DB_WRITE(store->db, fence_off(store, stamp));
}

bool lost_claims_exist(Store *store, int64_t sale_id)
{
    return db_query_int(store->db, "SELECT 1 FROM lost_claims WHERE ref > $1 AND ref < $2 LIMIT 1",
                        sql_int(id_order_ref(sale_id, 0)), sql_int(id_order_ref(sale_id + 1, 0)));
}

void lost_claims_prune(Store *store, int64_t sale_id, int64_t last_claim)
{
    db_query(store->db, "DELETE FROM lost_claims WHERE ref > $1 AND ref <= $2",
             sql_int(id_order_ref(sale_id, 0)), sql_int(id_order_ref(sale_id, last_claim)));
}
