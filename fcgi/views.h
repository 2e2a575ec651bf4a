/* How things look in JSON. Each call writes members into an object that the caller has opened. */
#pragma once

#include "request.h"
#include "shop/order_view.h"
#include "shop/sale.h"

void views_account(Buffer *json, const Account *account);
void views_sale(Buffer *json, const Sale *sale);
void views_gates(Buffer *json, Gates gates);

/* As the member `draw`, which is null for a rush. */
void views_draw(Buffer *json, const Draw *draw, const char *commitment);

/* The caller's, in the sale that the path names. */
void views_ticket(const Request *request, Buffer *json);

/* What only a single order shows: its address, shipment, codes and history. */
void views_order_details(Request *request, Buffer *json, const Order *order);

/* The whole reply to a change: `{id, state}`. */
Buffer *views_reply_with_state(Request *request, int status, const char *id, OrderState state);
