#include "store/addresses.h"

#include "store/announce.h"

/* Spelt as in the indexes of `addresses`. */
#define OTHERS_HAVE(key)                                                                    \
    "EXISTS (SELECT 1 FROM addresses WHERE order_ref / 100000000 = $1 / 100000000 AND " key \
    " AND account_id <> $2)"

static Error check_changeable(Store *store, const Order *order)
{
    if (order->digital)
        return fail(ERR_WRONG_STATE, "digital goods need no address");
    if (order->state == ORDER_UNPAID || order->state == ORDER_PAID ||
        (order->state == ORDER_RETURN_REQUESTED && !order_was_shipped(order)))
        return OK;
    return failf(store->arena, ERR_WRONG_STATE, "the order is %s, so its address cannot be set",
                 order_state_names[order->state]);
}

Error address_set(Store *store, const Order *order, const Address *address)
{
    TRY(check_changeable(store, order));
    TRY(address_check_served(store->arena, address, order->countries));
    db_query(store->db, "DELETE FROM addresses WHERE order_ref = $1", sql_int(order->ref));
    db_query(store->db,
             "INSERT INTO addresses (order_ref, account_id, set_at, recipient, phone, country,"
             " address, region, city, postcode, phone_key, address_key, repeats)"
             " VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, CASE WHEN " OTHERS_HAVE(
                 "phone_key = $11") " OR " OTHERS_HAVE("address_key = $12") " THEN 1 ELSE 0 END)",
             sql_int(order->ref), sql_int(order->buyer_id), sql_int(store->now_ms),
             sql_text(address->recipient), sql_text(address->phone), sql_text(address->country),
             sql_text(address->address), sql_text(address->region), sql_text(address->city),
             sql_text(address->postcode), sql_text(address_phone_key(store->arena, address)),
             sql_text(address_place_key(store->arena, address)));
    announce_address(store, order);
    return OK;
}

Address address_from_row(Row row)
{
    return (Address){ row_text(row, "recipient"), row_text(row, "phone"),  row_text(row, "country"),
                      row_text(row, "address"),   row_text(row, "region"), row_text(row, "city"),
                      row_text(row, "postcode") };
}

static bool take_address(Rows found, Address *address)
{
    *address = address_from_row(rows_first(&found));
    return found.count;
}

bool address_of_order(Store *store, int64_t order_ref, Address *address)
{
    return take_address(
        db_query(store->db, "SELECT * FROM addresses WHERE order_ref = $1", sql_int(order_ref)),
        address);
}

bool address_of_account(Store *store, int64_t account_id, Address *address)
{
    return take_address(
        db_query(store->db,
                 "SELECT * FROM addresses WHERE account_id = $1 ORDER BY set_at DESC LIMIT 1",
                 sql_int(account_id)),
        address);
}
