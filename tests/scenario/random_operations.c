/* Whatever is done, in any order and at once, stock and money add up. SEED picks another run. */
#include "harness/harness.h"

#include <stdlib.h>

enum { ROUNDS = 12, OPERATIONS_A_ROUND = 120, BUYERS = 8, SALES = 5, RECENT_ORDERS = 40 };

typedef struct {
    const char *id;
    Person buyer;
} Won;

typedef struct {
    Shop *shop;
    unsigned short seed[3];
    Person admin, buyers[BUYERS];
    Listing sales[SALES];
    Won orders[ROUNDS * OPERATIONS_A_ROUND];
    size_t order_count;
} World;

static int pick(World *world, size_t count)
{
    return (int)((size_t)nrand48(world->seed) % count);
}

static Request step_on_an_order(World *world)
{
    static const struct {
        const char *step, *body;
        bool by_merchant;
    } steps[] = {
        { "payments", "{\"method\":\"balance\"}" },
        { "payments", "{\"method\":\"balance\"}" },
        { "payments", "{\"method\":\"balance\"}" },
        { "cancel", "" },
        { "receipt", "" },
        { "return", "{\"reason\":\"r\"}" },
        { "shipment", "{\"carrier\":\"c\",\"tracking\":\"t\"}", true },
        { "shipment", "{\"carrier\":\"c\",\"tracking\":\"t\"}", true },
        { "decline", "{\"reason\":\"r\"}", true },
        { "refund", "{\"amount\":40}", true },
        { "refund", "{\"restock\":true}", true },
        { "refund", "", true },
    };
    const size_t recent = world->order_count < RECENT_ORDERS ? world->order_count : RECENT_ORDERS;
    const Won order = world->orders[world->order_count - 1 - (size_t)pick(world, recent)];
    const int chosen = pick(world, COUNT_OF(steps));
    return (Request){ "POST", text("/api/orders/%s/%s", order.id, steps[chosen].step),
                      (steps[chosen].by_merchant ? shop_merchant(world->shop) : order.buyer).token,
                      steps[chosen].body };
}

static Request any_operation(World *world, Person buyer)
{
    const Listing sale = world->sales[pick(world, SALES)];
    const char *merchant = shop_merchant(world->shop).token;
    const char *option = listing_option(sale, 1 + pick(world, 2));
    const int kind = pick(world, 100);
    if (kind < 25 || !world->order_count)
        return (Request){ "POST", sale.orders_path, buyer.token,
                          json("{'quantity':%d,'option':'%s'}", 1 + pick(world, 2), option),
                          .key = text("key-%d", pick(world, 40)) };
    if (kind < 30)
        return (Request){ "POST", text("/api/accounts/%s/credits", buyer.id), world->admin.token,
                          json("{'amount':%d}", 1 + pick(world, 900)) };
    if (kind < 35)
        return (Request){ "POST", text("%s/stock", sale.path), merchant,
                          json("{'change':%d,'option':'%s'}", pick(world, 9) - 3, option) };
    if (kind < 37)
        return (Request){ "PATCH", sale.path, merchant,
                          json("{'paused':%s}", pick(world, 4) ? "false" : "true") };
    if (kind < 39)
        return (Request){ "POST", text("%s/codes", world->sales[SALES - 1].path), merchant,
                          json("{'codes':['%d'],'option':'%s'}", pick(world, 50),
                               listing_option(world->sales[SALES - 1], 1)) };
    return step_on_an_order(world);
}

static void play_round(World *world)
{
    Request requests[OPERATIONS_A_ROUND];
    Person buyers[OPERATIONS_A_ROUND];
    for (size_t i = 0; i < OPERATIONS_A_ROUND; i++) {
        buyers[i] = world->buyers[pick(world, BUYERS)];
        requests[i] = any_operation(world, buyers[i]);
    }
    const Responses replies = api_send_all(world->shop, requests, OPERATIONS_A_ROUND);
    for (size_t i = 0; i < replies.count; i++) {
        const Response reply = replies.items[i];
        cr_assert(reply.status >= 200 && reply.status < 500, "%s: %s", requests[i].path,
                  reply.body);
        if (reply.status == 202)
            world->orders[world->order_count++] = (Won){ response_text(reply, "id"), buyers[i] };
    }
}

Scenario(random_operations, the_audit_passes_after_each_round)
{
    static const char *const terms[SALES] = {
        "\"price\":100",
        "\"price\":120,\"per_buyer\":3,\"shipping_fee\":30",
        "\"price\":70,\"pay_within_s\":1",
        "\"price\":150,\"charge_balance\":true",
        "\"price\":50,\"uses_codes\":true",
    };
    const char *seed = getenv("SEED");
    World world = { shop_start((ShopOptions){ .rules = NO_LIMITS }),
                    { seed ? (unsigned short)strtol(seed, NULL, 10) : 1, 2, 3 } };
    world.admin = shop_admin(world.shop);
    for (size_t i = 0; i < BUYERS; i++)
        world.buyers[i] = shop_funded_buyer(world.shop, 600);
    for (size_t i = 0; i < SALES; i++) {
        const int stock = i == SALES - 1 ? 0 : 12;
        world.sales[i] = shop_open_sale(
            world.shop, "%s,'options':[{'label':'S','stock':%d},{'label':'L','stock':%d}]",
            terms[i], stock, stock);
    }

    for (int round = 0; round < ROUNDS; round++) {
        play_round(&world);
        ASSERT_AUDIT(world.shop);
    }
    shop_wait_until_drained(world.shop);
    ASSERT_AUDIT(world.shop);
    cr_assert_geq(shop_sql_int(world.shop, "SELECT COUNT(DISTINCT event) FROM order_events"), 8,
                  "the run reached too few of an order's states to prove anything");
    cr_assert_null(strstr(shop_log(world.shop, "worker"), "disagrees"));
}
