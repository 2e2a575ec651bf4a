/* The steps after winning: money in, pay, ship. */
#pragma once

#include "sales.h"

#define AN_ADDRESS \
    "'recipient':'Recipient','phone':'+86 138 0000 0000','country':'cn','address':'1 Test Road'"

void add_balance(Shop *shop, Person buyer, int64_t amount_minor);

/* A new buyer with this much balance. */
Person shop_funded_buyer(Shop *shop, int64_t amount_minor);
int64_t balance_of(Shop *shop, Person person);

/* POST /api/orders/ID/STEP */
Response order_post(Shop *shop, Person caller, const char *order_id, const char *step,
                    const char *body);

void order_cancel(Shop *shop, Person buyer, const char *order_id);
Response order_pay(Shop *shop, Person buyer, const char *order_id);
Response order_ship(Shop *shop, const char *order_id);

/* Ages an unpaid order. A sale with a short time to pay would hurry the steps before this one. */
void order_falls_due(Shop *shop, const char *order_id, int64_t in_ms);

/* Buys one unit, pays from the balance, and returns the order's id. */
const char *buy_paid(Shop *shop, Person buyer, Listing sale);

/* The merchant's live figures, which no cache holds. */
int64_t listing_figure(Shop *shop, Listing sale, const char *name);
