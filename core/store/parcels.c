#include "store/parcels.h"

#include "store/addresses.h"

static Rows rows_of(Store *store, const char *table, const char *places, const Value *refs)
{
    return db_run(
        store->db,
        arena_printf(store->arena, "SELECT * FROM %s WHERE order_ref IN (%s)", table, places), refs,
        PARCELS_A_QUERY);
}

static size_t place_of(const Value *refs, Row row)
{
    const int64_t ref = row_int(row, "order_ref");
    size_t place = 0;
    while (refs[place].integer != ref)
        place++;
    return place;
}

const Parcel *parcels_of(Store *store, OrderList list)
{
    INVARIANT(list.count <= PARCELS_A_QUERY);
    /* Always as many places, so that one prepared statement serves every list. */
    Buffer places = { .arena = store->arena };
    Value refs[PARCELS_A_QUERY];
    for (size_t i = 0; i < PARCELS_A_QUERY; i++) {
        refs[i] = sql_int(i < list.count ? list.orders[i].ref : 0);
        buffer_add(&places, i ? STR(",$") : STR("$"));
        buffer_add_int(&places, (int64_t)i + 1);
    }
    Parcel *parcels = ARENA_NEW(store->arena, Parcel, PARCELS_A_QUERY);
    const Rows addresses = rows_of(store, "addresses", places.ptr, refs);
    EACH_ROW (row, addresses)
        parcels[place_of(refs, row)].address = address_from_row(row);
    const Rows shipments = rows_of(store, "shipments", places.ptr, refs);
    EACH_ROW (row, shipments)
        parcels[place_of(refs, row)].shipment =
            (Shipment){ row_text(row, "carrier"), row_text(row, "tracking") };
    return parcels;
}
