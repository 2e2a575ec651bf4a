/* Where many orders go, and with whom, read together. */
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

/* One for each of the distinct orders, which are at most PARCELS_A_QUERY. */
const Parcel *parcels_of(Store *store, OrderList list);
