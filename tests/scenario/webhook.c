#include "harness/harness.h"
#include "harness/receiver.h"

#include <stdio.h>
#include <stdlib.h>

static Response events_of(Receiver *warehouse, const char *order)
{
    return receiver_report(warehouse, "{'order':'%s'}", order);
}

static Person funded_external_buyer(Shop *shop, const char *subject)
{
    const Person admin = shop_admin(shop);
    const Response key = ASSERT_OK(api_post(shop, admin, "/api/admin/keys", json("{'name':'a'}")));
    const Response session =
        ASSERT_OK(api_post(shop, (Person){ .token = response_text(key, "key") },
                           "/api/sessions/external", json("{'subject':'%s'}", subject)));
    Person buyer = { .token = response_text(session, "token") };
    buyer.id = response_text(api_get(shop, buyer, "/api/me"), "id");
    add_balance(shop, buyer, 1000);
    return buyer;
}

Scenario(webhook, a_flaky_warehouse_hears_an_orders_whole_life_in_order)
{
    Receiver *warehouse = receiver_open("webhook", NULL, NULL);
    receiver_set(warehouse, "{'flaky':true}");
    Shop *shop = warehouse->shop;
    const Person buyer = funded_external_buyer(shop, "会员-42"), merchant = shop_merchant(shop);
    const char *order = buy_paid(shop, buyer, shop_open_sale(shop, "'price':900,'stock':1"));
    ASSERT_OK(
        api_put(shop, buyer, text("/api/orders/%s/address", order), json("{" AN_ADDRESS "}")));
    ASSERT_OK(order_ship(shop, order));
    ASSERT_OK(order_post(shop, merchant, order, "refund", json("{'amount':100}")));
    ASSERT_OK(order_post(shop, buyer, order, "return", json("{'reason':'\\'Too\\'\\nsmall'}")));
    ASSERT_OK(order_post(shop, merchant, order, "refund", NULL));
    receiver_wait_for_all(warehouse);

    const Response heard = events_of(warehouse, order);
    cr_assert_str_eq(
        response_text(heard, "story"),
        "created paid address_set shipped partial_refund return_requested refunding refunded");
    cr_assert_eq(response_int(heard, "forged"), 0);
    cr_assert_eq(response_int(heard, "repeats"), 8, "a repeat keeps its webhook-id");
    cr_assert_str_eq(response_text(heard, "events.0.data.state"), "unpaid");
    cr_assert_str_eq(response_text(heard, "events.0.data.buyer.subject"), "会员-42");
    cr_assert_str_eq(response_text(heard, "events.1.data.paid_with"), "balance");
    cr_assert_eq(response_int(heard, "events.1.data.total"), 900);
    cr_assert_eq(response_int(heard, "events.1.data.refunded"), 0);
    cr_assert_str_eq(response_text(heard, "events.2.data.address.address"), "1 Test Road");
    cr_assert_not(response_has(heard, "events.2.data.shipment"));
    cr_assert(response_has(heard, "events.3.data.shipment.tracking"));
    cr_assert_eq(response_int(heard, "events.4.data.amount"), 100);
    cr_assert_str_eq(response_text(heard, "events.5.data.note"), "\"Too\"\nsmall");
    cr_assert_eq(response_int(heard, "events.7.data.refunded"), 900);
    ASSERT_AUDIT(shop);
}

Scenario(webhook, a_refused_order_holds_up_no_other_and_outlives_a_crash)
{
    Receiver *warehouse = receiver_open("webhook", NULL, NULL);
    Shop *shop = warehouse->shop;
    const Listing sale = shop_open_sale(shop, "'price':900,'stock':2");
    const Person buyer = funded_external_buyer(shop, "forgotten");
    const char *refused = buy_unpaid(shop, buyer, sale);
    receiver_wait_for_all(warehouse);
    receiver_set(warehouse, "{'refused_order':'%s'}", refused);
    order_cancel(shop, buyer, refused);

    const char *free = buy_paid(shop, shop_funded_buyer(shop, 900), sale);
    WAIT_UNTIL(response_is(events_of(warehouse, free), "story", "created paid"));
    ASSERT_OK(api_delete(shop, shop_admin(shop), text("/api/accounts/%s", buyer.id)));
    shop_crash_at(shop, "after-call");
    WAIT_UNTIL(shop_has_crashed_at(shop, "after-call"));
    receiver_set(warehouse, "{'refused_order':''}");
    shop_sql(shop, "UPDATE outbox SET due_at = 1"); /* Skips the dead worker's claim. */

    receiver_wait_for_all(warehouse);
    const Response heard = events_of(warehouse, refused);
    cr_assert_str_eq(response_text(heard, "story"), "created cancelled");
    cr_assert_not(response_has(heard, "events.1.data.buyer.subject"));
}

Scenario(webhook, a_rush_reaches_a_slow_warehouse_whole)
{
    const bool full_size = getenv("SECKILL_TEST_FULL_SIZE");
    const int orders = full_size ? 10000 : 600, rate = full_size ? 100 : 200, under_way_max = 32;
    Receiver *warehouse = receiver_open("webhook", NULL, text("webhook.per_second=%d", rate));
    receiver_set(warehouse, "{'per_second':%d}", rate);
    Shop *shop = warehouse->shop;
    const Listing sale = shop_open_sale(shop, "'price':900,'stock':%d", orders);

    const int64_t began_ms = clock_steady_ms(), least_ms = orders * SECOND_MS / rate;
    cr_assert_eq(count_status(buy_at_once(shop, sale, (size_t)orders), 202), (size_t)orders);
    Response heard;
    WAIT_WITHIN(least_ms + 3 * WAIT_MS,
                response_int(heard = receiver_report(warehouse, "{}"), "orders") == orders);
    const int64_t took_ms = clock_steady_ms() - began_ms;
    if (full_size)
        fprintf(stderr, "%s in %.1f s\n", heard.body, (double)took_ms / SECOND_MS);

    cr_assert_geq(took_ms, least_ms);
    /* A receiver that was stalled finds the calls under way all at once. */
    cr_assert_leq(response_int(heard, "busiest_second"), rate + under_way_max);
    cr_assert_eq(response_int(heard, "forged"), 0);
    ASSERT_AUDIT(shop);
}

Scenario(webhook, half_made_settings_are_refused_at_the_start)
{
    static const char *const cases[][3] = {
        { "webhook.url=warehouse.test/in", NULL, "webhook.url must start" },
        { "webhook.url=http://127.0.0.1/in", NULL, "webhook.secret must be" },
        { "webhook.url=http://127.0.0.1/in", "webhook.secret=whsec_c2hvcnQ=", "24 or more" },
        { "mail.smtp_url=127.0.0.1:587", NULL, "mail.smtp_url must start" },
        { "mail.smtp_url=smtp://127.0.0.1", "mail.from=Shop", "mail.from must be" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Shop *shop = shop_new((ShopOptions){ .settings = { cases[i][0], cases[i][1] } });
        ASSERT_CONTAINS(shop_run_refused(shop).err, cases[i][2]);
    }
}
