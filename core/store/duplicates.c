#include "store/duplicates.h"

#include "store/addresses.h"
#include "store/orders.h"

/* Spelt as in the indexes of `addresses`. */
#define IN_SALE "d.order_ref / 100000000 = $1"

/* The inner query leaves few keys to look at. CROSS JOIN keeps SQLite to that order. */
#define GROUPS(kind, column)                                                                  \
    "SELECT '" kind "' AS kind, shared, COUNT(DISTINCT d.account_id) AS buyers FROM"          \
    " (SELECT DISTINCT " column " AS shared FROM addresses WHERE repeats = 1"                 \
    " AND order_ref > $1 * 100000000 AND order_ref < ($1 + 1) * 100000000 AND " column        \
    " > '') candidates"                                                                       \
    " CROSS JOIN addresses d CROSS JOIN orders o WHERE " IN_SALE " AND d." column " = shared" \
    " AND o.ref = d.order_ref AND o.holds = 1"                                                \
    " GROUP BY shared HAVING MIN(d.account_id) < MAX(d.account_id)"

#define MEMBERS(column)                                                                    \
    ORDER_SELECT "JOIN addresses d ON d.order_ref = o.ref WHERE " IN_SALE " AND d." column \
                 " = $2 AND o.holds = 1 ORDER BY d.account_id, d.order_ref LIMIT $3"

static const char largest_groups[] = GROUPS("address", "address_key") " UNION ALL " GROUPS(
    "phone", "phone_key") " ORDER BY buyers DESC, kind, shared LIMIT $2";

static DuplicateGroup load_group(Store *store, int64_t sale_id, Row row)
{
    DuplicateGroup group = { .kind = row_text(row, "kind") };
    const bool by_phone = strcmp(group.kind, "phone") == 0;
    const Rows members = db_query(
        store->db, by_phone ? MEMBERS("phone_key") : MEMBERS("address_key"), sql_int(sale_id),
        sql_text(row_text(row, "shared")), sql_int(DUPLICATE_ORDERS_MAX));
    group.orders = (OrderList){ ARENA_NEW(store->arena, Order, members.count), members.count };
    EACH_ROW (member, members)
        group.orders.orders[member.index] = order_from_row(member);

    Address address;
    if (address_of_order(store, row_int(rows_first(&members), "ref"), &address))
        group.value = by_phone ? address.phone : address.address;
    return group;
}

Duplicates duplicates_of_sale(Store *store, int64_t sale_id)
{
    const Rows found =
        db_query(store->db, largest_groups, sql_int(sale_id), sql_int(DUPLICATE_GROUPS_MAX));
    DuplicateGroup *groups = ARENA_NEW(store->arena, DuplicateGroup, found.count);
    EACH_ROW (row, found)
        groups[row.index] = load_group(store, sale_id, row);
    return (Duplicates){ groups, found.count };
}
