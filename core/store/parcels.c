#include "store/parcels.h"

#include "store/addresses.h"

const Parcel *parcels_of(Store *store, OrderList list)
{
    INVARIANT(list.count <= PARCELS_A_QUERY);
    Buffer sql = { .arena = store->arena };
    buffer_add_text(&sql,
                    "SELECT o.ref, recipient, phone, country, address, region, city, postcode,"
                    " carrier, tracking FROM orders o"
                    " LEFT JOIN addresses d ON d.order_ref = o.ref"
                    " LEFT JOIN shipments s ON s.order_ref = o.ref WHERE o.ref IN (");
    /* Always as many places, so that one prepared statement serves every list. */
    Value refs[PARCELS_A_QUERY];
    for (size_t i = 0; i < PARCELS_A_QUERY; i++) {
        refs[i] = sql_int(i < list.count ? list.orders[i].ref : 0);
        buffer_printf(&sql, "$%zu%s", i + 1, i + 1 < PARCELS_A_QUERY ? "," : ")");
    }
    const Rows found = db_run(store->db, sql.ptr, refs, PARCELS_A_QUERY);

    Parcel *parcels = ARENA_NEW(store->arena, Parcel, list.count);
    EACH_ROW (row, found) {
        const int64_t ref = row_int(row, "ref");
        for (size_t i = 0; i < list.count; i++) {
            if (refs[i].integer == ref)
                parcels[i] = (Parcel){ address_from_row(row),
                                       { row_text(row, "carrier"), row_text(row, "tracking") } };
        }
    }
    return parcels;
}
