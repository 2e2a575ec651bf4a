/*
 * A scenario tells one story against real processes, in a folder and on a port of its own:
 *
 *     Scenario(orders, a_cancelled_unit_is_sold_again)
 *     {
 *         Shop *shop = shop_start((ShopOptions){ .settings = { "shop.currency=EUR" } });
 *         const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
 *         const Person first = shop_buyer(shop), second = shop_buyer(shop);
 *
 *         const char *order = buy_unpaid(shop, first, sale);
 *         order_cancel(shop, first, order);
 *         WAIT_UNTIL(buy(shop, second, sale).status == 202);
 *         ASSERT_AUDIT(shop);
 *     }
 *
 * Nothing needs freeing or stopping. At the end every shop is stopped, and the scenario fails if
 * one of its processes crashed, leaked or upset a sanitizer. A scenario that fails prints the logs.
 */
#pragma once

#include "crowd.h"
#include "data.h"
#include "http.h"
#include "orders.h"
#include "program.h"
#include "sales.h"
#include "scenario.h"
#include "shop.h"
