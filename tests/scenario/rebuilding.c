/* What sells while the worker fills an empty Redis. */
#include "harness/harness.h"

#include "store/revocations.h"

#include <signal.h>

Scenario(rebuilding, the_busiest_open_sale_sells_before_the_others_are_back)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Person buyer = shop_buyer(shop);
    const Listing others[] = {
        shop_open_sale(shop, "'price':1,'stock':9"),
        shop_open_sale(shop, "'price':1,'stock':9"),
        shop_open_sale(shop, "'price':1,'stock':9,'opens_at':'%s'", time_in(DAY_MS)),
    };
    const Listing quiet = others[0], closed = others[1];
    const Listing busy = shop_open_sale(shop, "'price':1,'stock':9,'per_buyer':1");
    buy_unpaid(shop, buyer, busy);
    buy_unpaid(shop, buyer, closed);
    ASSERT_OK(api_post(shop, shop_merchant(shop), text("%s/close", closed.path), NULL));
    shop_wait_until_drained(shop);

    shop_freeze_at(shop, "after-stage");
    shop_empty_redis(shop);
    const pid_t worker = shop_frozen_worker(shop);
    WAIT_UNTIL(!revocations_publish(shop_store(shop)).code);
    WAIT_UNTIL(response_is(buy(shop, buyer, busy), "code", "limit_reached"));
    WAIT_UNTIL(buy(shop, shop_buyer(shop), busy).status == 202);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ASSERT_PROBLEM(buy(shop, buyer, others[i]), 503, "unavailable");

    kill(worker, SIGCONT);
    WAIT_UNTIL(buy(shop, buyer, quiet).status == 202);
    WAIT_UNTIL(response_is(buy(shop, buyer, closed), "code", "closed"));
    WAIT_UNTIL(shop_count_orders(shop, busy, "unpaid") == 2);
    ASSERT_AUDIT(shop);
}
