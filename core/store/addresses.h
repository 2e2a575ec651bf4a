/* Delivery addresses, one for each order that has been given one. */
#pragma once

#include "shop/address.h"
#include "shop/order.h"
#include "store/store.h"

/* Needs the transaction in which the order was read. */
MUST_CHECK Error address_set(Store *store, const Order *order, const Address *address);

Address address_from_row(Row row);

/* False if there is none. An account's is the one that it gave last. */
bool address_of_order(Store *store, int64_t order_ref, Address *address);
bool address_of_account(Store *store, int64_t account_id, Address *address);
