#include "store/codes.h"

bool codes_add(Store *store, int64_t sale_id, int64_t option, const char *code)
{
    return db_query(store->db,
                    "INSERT INTO codes (sale_id, option_number, code) VALUES ($1, $2, $3)"
                    " ON CONFLICT DO NOTHING",
                    sql_int(sale_id), sql_int(option), sql_text(code))
        .changed;
}

Error codes_give_out(Store *store, const Order *order)
{
    const Rows given = db_query(store->db,
                                "UPDATE codes SET order_ref = $1 WHERE id IN (SELECT id FROM codes"
                                " WHERE sale_id = $2 AND option_number = $3 AND order_ref IS NULL"
                                " ORDER BY id LIMIT $4)",
                                sql_int(order->ref), sql_int(order->sale_id),
                                sql_int(order->option), sql_int(order->quantity));
    return given.changed == order->quantity ? OK
                                            : fail(ERR_UNAVAILABLE, "the sale is short of codes");
}

Rows codes_of_order(Store *store, const Order *order)
{
    return db_query(store->db, "SELECT code FROM codes WHERE order_ref = $1 ORDER BY id",
                    sql_int(order->ref));
}
