#include "store/new_orders.h"

#include "base/clock.h"
#include "store/announce.h"
#include "store/payments.h"
#include "store/tallies.h"

NewOrders new_orders_begin(Store *store, const Sale *sale)
{
    return (NewOrders){ .sale = *sale,
                        .units = ARENA_NEW(store->arena, int64_t, sale->option_count) };
}

static int64_t units_held_by(Store *store, int64_t sale_id, int64_t buyer_id)
{
    return db_query_int(store->db,
                        "SELECT SUM(quantity) FROM orders"
                        " WHERE buyer_id = $1 AND ref > $2 AND ref < $3 AND holds = 1",
                        sql_int(buyer_id), sql_int(id_order_ref(sale_id, 0)),
                        sql_int(id_order_ref(sale_id + 1, 0)));
}

Error new_orders_add(Store *store, NewOrders *orders, Claim claim, ClaimStamp stamp)
{
    const Sale *sale = &orders->sale;
    SaleOption *option = &sale->options[claim.option - 1];
    if (claim.quantity > sale_spare_units(option))
        return fail(ERR_NOT_ENOUGH_STOCK, NULL);
    if (sale->per_buyer &&
        units_held_by(store, sale->id, claim.buyer_id) + claim.quantity > sale->per_buyer)
        return fail(ERR_LIMIT_REACHED, NULL);

    const int64_t ref = id_order_ref(sale->id, stamp.number);
    const int64_t total_minor = sale_total_minor(sale, claim.quantity);
    const OrderId id = id_format_order(&store->order_key, stamp, claim.buyer_id);
    db_query(
        store->db,
        "INSERT INTO orders (ref, id, sale_id, buyer_id, merchant_id, option_number, quantity,"
        " total, product_name, key_hash, claimed_at, created_at, due_at, digital, state, holds)"
        " VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, 'unpaid', 1)",
        sql_int(ref), sql_text(id.text), sql_int(sale->id), sql_int(claim.buyer_id),
        sql_int(sale->merchant_id), sql_int(claim.option), sql_int(claim.quantity),
        sql_int(total_minor), sql_text(sale->product_name), sql_int(claim.key_hash),
        sql_int(stamp.at_ms), sql_int(store->now_ms),
        sql_int(store->now_ms + sale->pay_within_s * SECOND_MS), sql_int(sale->digital));
    option->held += claim.quantity;
    orders->units[claim.option - 1] += claim.quantity;
    orders->count++;
    orders->amount_minor += total_minor;

    const bool pays_at_once = total_minor == 0 || sale->charge_balance;
    announce_new_order(store, ref, claim.buyer_id, pays_at_once);
    return pays_at_once ? payment_take_at_once(store, ref) : OK;
}

void new_orders_end(Store *store, const NewOrders *orders)
{
    const Sale *sale = &orders->sale;
    Tally added = { .orders = orders->count, .amount_minor = orders->amount_minor };
    for (size_t i = 0; i < sale->option_count; i++) {
        if (!orders->units[i])
            continue;
        added.units += orders->units[i];
        db_query(store->db,
                 "UPDATE options SET held = held + $3, unpaid = unpaid + $3"
                 " WHERE sale_id = $1 AND number = $2",
                 sql_int(sale->id), sql_int((int64_t)i + 1), sql_int(orders->units[i]));
    }
    if (orders->count)
        tallies_add(store, (TallyKey){ sale->id, sale->merchant_id, ORDER_UNPAID, sale->digital },
                    added);
}
