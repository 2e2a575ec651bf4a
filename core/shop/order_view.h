/* An order in JSON, the same for the API and the webhook. Each call writes into an open object. */
#pragma once

#include "base/emit.h"
#include "shop/address.h"
#include "shop/order.h"

void order_view(Buffer *json, const Order *order, bool with_buyer);

/* As the member `address`, which is null for NULL. */
void order_view_address(Buffer *json, const Address *address);

/* The same, as `shipment`. */
void order_view_shipment(Buffer *json, const Shipment *shipment);
