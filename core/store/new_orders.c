#include "store/new_orders.h"

#include "base/clock.h"
#include "store/announce.h"
#include "store/db_insert.h"
#include "store/orders.h"
#include "store/payments.h"
#include "store/tallies.h"

NewOrders new_orders_begin(Store *store, const Sale *sale)
{
    return (NewOrders){ .sale = *sale,
                        .units = ARENA_NEW(store->arena, int64_t, sale->option_count),
                        .holdings.sale_id = sale->id,
                        .unwritten.arena = store->arena };
}

void new_orders_expect(Store *store, NewOrders *orders, const Entry *entry, size_t count)
{
    if (!orders->sale.per_buyer || entry_claim(entry, 0).kind != CLAIM_BUY)
        return;
    int64_t *buyer_ids = ARENA_NEW(store->arena, int64_t, count);
    for (size_t i = 0; i < count; i++)
        buyer_ids[i] = entry_claim(entry, i).buyer_id;
    holdings_read(store, &orders->holdings, buyer_ids, count);
}

static void write_rows(Store *store, NewOrders *orders)
{
    static const Insertion insertion = {
        "INSERT INTO orders (sale_id, merchant_id, product_name, digital, created_at, due_at, state,"
        " holds, ref, id, buyer_id, option_number, quantity, total, key_hash, claimed_at)",
        "($1, $2, $3, $4, $5, $6, 'unpaid', 1, ?, ?, ?, ?, ?, ?, ?, ?)", ""
    };
    const Sale *sale = &orders->sale;
    const Value shared[] = { sql_int(sale->id),
                             sql_int(sale->merchant_id),
                             sql_text(sale->product_name),
                             sql_int(sale->digital),
                             sql_int(store->now_ms),
                             sql_int(store->now_ms + sale->pay_within_s * SECOND_MS) };
    db_insert(store->db, &insertion, shared, COUNT_OF(shared), &orders->unwritten);
    orders->unwritten.len = 0;
    orders->unwritten_count = 0;
}

static void add_row(Store *store, NewOrders *orders, Claim claim, ClaimStamp stamp)
{
    const OrderId id = id_format_order(&store->order_key, stamp, claim.buyer_id);
    const int64_t total_minor = sale_total_minor(&orders->sale, claim.quantity);
    const Value row[] = {
        sql_int(id_order_ref(stamp.sale_id, stamp.number)),
        sql_text(arena_copy(store->arena, id.text, ORDER_ID_LENGTH)),
        sql_int(claim.buyer_id),
        sql_int(claim.option),
        sql_int(claim.quantity),
        sql_int(total_minor),
        sql_int(claim.key_hash),
        sql_int(stamp.at_ms),
    };
    memcpy(buffer_extend(&orders->unwritten, sizeof row), row, sizeof row);
    if (++orders->unwritten_count == ROWS_AN_INSERT)
        write_rows(store, orders);

    orders->sale.options[claim.option - 1].held += claim.quantity;
    orders->units[claim.option - 1] += claim.quantity;
    orders->count++;
}

Error new_orders_add(Store *store, NewOrders *orders, Claim claim, ClaimStamp stamp)
{
    const Sale *sale = &orders->sale;
    if (claim.quantity > sale_spare_units(&sale->options[claim.option - 1]))
        return fail(ERR_NOT_ENOUGH_STOCK, NULL);
    int64_t *held = sale->per_buyer ? holdings_of(store, &orders->holdings, claim.buyer_id) : NULL;
    if (held && *held + claim.quantity > sale->per_buyer)
        return fail(ERR_LIMIT_REACHED, NULL);

    const int64_t ref = id_order_ref(sale->id, stamp.number);
    const bool pays_at_once = sale_total_minor(sale, claim.quantity) == 0 || sale->charge_balance;
    add_row(store, orders, claim, stamp);
    announce_new_order(store, ref, claim.buyer_id, pays_at_once);

    Order order = { .holds = true };
    if (pays_at_once) {
        write_rows(store, orders);
        TRY(order_load(store, ref, &order));
        TRY(payment_take_at_once(store, &order));
    }
    if (held && order.holds)
        *held += claim.quantity;
    return OK;
}

void new_orders_end(Store *store, NewOrders *orders)
{
    write_rows(store, orders);
    const Sale *sale = &orders->sale;
    Tally added = { .orders = orders->count };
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
