#include "store/tallies.h"

void tallies_add(Store *store, TallyKey key, Tally difference)
{
    db_query(
        store->db,
        "INSERT INTO tallies (sale_id, merchant_id, state, digital, orders, units, amount)"
        " VALUES ($1, $2, $3, $4, $5, $6, $7), (0, $2, $3, $4, $5, $6, 0)"
        " ON CONFLICT (sale_id, merchant_id, state, digital) DO UPDATE"
        " SET orders = tallies.orders + excluded.orders, units = tallies.units + excluded.units,"
        " amount = tallies.amount + excluded.amount",
        sql_int(key.sale_id), sql_int(key.merchant_id), sql_text(order_state_names[key.state]),
        sql_int(key.digital), sql_int(difference.orders), sql_int(difference.units),
        sql_int(difference.amount_minor));
}

void tallies_count(Store *store, const Order *order, int sign)
{
    /* Only money that was really paid is summed: what is merely owed has no bound. */
    const int64_t kept_minor =
        order_was_paid(order->state) ? order->total_minor - order->refunded_minor : 0;
    tallies_add(store,
                (TallyKey){ order->sale_id, order->merchant_id, order->state, order->digital },
                (Tally){ sign, sign * order->quantity, sign * kept_minor });
}

Tallies tallies_read(Store *store, int64_t sale_id, int64_t merchant_id)
{
    const Rows rows = db_query(
        store->db, "SELECT * FROM tallies WHERE sale_id = $1 AND merchant_id BETWEEN $2 AND $3",
        sql_int(sale_id), sql_int(merchant_id), sql_int(merchant_id ? merchant_id : INT64_MAX));
    Tallies tallies = { 0 };
    EACH_ROW (row, rows) {
        const OrderState state = order_state_parse(row_text(row, "state"));
        if (state == ORDER_STATE_COUNT)
            continue;
        tallies.of[state].orders += row_int(row, "orders");
        tallies.of[state].units += row_int(row, "units");
        tallies.of[state].amount_minor += row_int(row, "amount");
        if (state == ORDER_PAID && !row_int(row, "digital"))
            tallies.to_ship += row_int(row, "orders");
    }
    return tallies;
}

int64_t tallies_takings_minor(const Tallies *tallies)
{
    int64_t takings_minor = 0;
    for (OrderState state = 0; state < ORDER_STATE_COUNT; state++)
        takings_minor += tallies->of[state].amount_minor;
    return takings_minor;
}
