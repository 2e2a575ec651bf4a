/* Where many orders go, and with whom, in one query. */
#pragma once

#include "shop/address.h"
#include "store/order_lists.h"
#include "store/shipments.h"

enum { PARCELS_A_QUERY = 250 };

/* What an order does not have yet is NULL. */
typedef struct {
    Address address;
    Shipment shipment;
} Parcel;

/* One for each order, of at most PARCELS_A_QUERY. */
const Parcel *parcels_of(Store *store, OrderList list);
