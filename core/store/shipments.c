#include "store/shipments.h"

#include "store/orders.h"

Error shipment_check(Store *store, const Order *order)
{
    if (order->digital)
        return fail(ERR_WRONG_STATE, "digital goods are not shipped");
    TRY(order_check(store, order, EVENT_SHIPMENT));
    if (order->on_hold)
        return fail(ERR_WRONG_STATE, "the order is on hold, for a dispute or a refund at the"
                                     " payment provider: see the alerts");
    return OK;
}

Error shipment_send(Store *store, Order *order, Shipment shipment)
{
    TRY(shipment_check(store, order));
    db_query(store->db, "INSERT INTO shipments (order_ref, carrier, tracking) VALUES ($1, $2, $3)",
             sql_int(order->ref), sql_text(shipment.carrier), sql_text(shipment.tracking));
    return order_apply(store, order, EVENT_SHIPMENT, NULL);
}

bool shipment_of_order(Store *store, int64_t order_ref, Shipment *shipment)
{
    const Rows found =
        db_query(store->db, "SELECT * FROM shipments WHERE order_ref = $1", sql_int(order_ref));
    const Row row = rows_first(&found);
    *shipment = (Shipment){ row_text(row, "carrier"), row_text(row, "tracking") };
    return found.count;
}
