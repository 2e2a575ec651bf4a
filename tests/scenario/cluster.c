/* A shop on a Redis Cluster, as an ACL user: slots move, and shards die and come back. */
#include "harness/cluster.h"
#include "harness/harness.h"

#include <signal.h>
#include <stdlib.h>

enum { PRODUCTS = 4, BUYERS = 600, RESUMES_WITHIN_MS = 10000 };

typedef struct {
    Cluster cluster;
    Shop *shop;
    Listing sales[PRODUCTS];
    int primaries[PRODUCTS];
    Person buyer;
} Mall;

static Mall open_mall(void)
{
    Mall mall = { cluster_start() };
    mall.shop = cluster_open_shop(mall.cluster, (ShopOptions){ .rules = NO_LIMITS });
    mall.buyer = shop_buyer(mall.shop);
    for (size_t i = 0; i < PRODUCTS; i++) {
        mall.sales[i] = shop_open_sale(mall.shop, "'price':100,'stock':100000");
        mall.primaries[i] = cluster_primary_of(mall.cluster, mall.sales[i]);
    }
    return mall;
}

static void await_selling(const Mall *mall, Listing sale)
{
    Response won;
    WAIT_WITHIN(RESUMES_WITHIN_MS, (won = buy(mall->shop, mall->buyer, sale)).status == 202);
    order_await(mall->shop, mall->buyer, response_text(won, "id"), "unpaid");
}

static const char *first_line(const char *lines)
{
    return arena_copy(scenario_arena(), lines, strcspn(lines, "\n"));
}

static void move_keys(Cluster cluster, const char *slot, int from, int to)
{
    const char *admin_password = first_line(
        cluster_ask(cluster, to, "CONFIG", "GET", "requirepass") + strlen("requirepass\n"));
    for (const char *key;
         *(key = first_line(cluster_ask(cluster, from, "CLUSTER", "GETKEYSINSLOT", slot, "1")));)
        cluster_ask(cluster, from, "MIGRATE", cluster.address, text("700%d", to), key, "0", "5000",
                    "AUTH", admin_password);
}

static bool has_refused_with(Cluster cluster, int node, const char *refusal)
{
    return strstr(cluster_ask(cluster, node, "INFO", "errorstats"), text("errorstat_%s:", refusal));
}

Scenario(cluster, a_slot_that_moves_during_a_rush_loses_no_claim)
{
    const Mall mall = open_mall();
    const Cluster cluster = mall.cluster;
    unsigned shards = 0;
    for (size_t i = 0; i < PRODUCTS; i++) {
        shards |= 1U << mall.primaries[i];
        buy_unpaid(mall.shop, mall.buyer, mall.sales[i]);
    }
    cr_assert_eq(__builtin_popcount(shards), CLUSTER_SHARDS);

    const Listing sale = shop_open_sale(mall.shop, "'price':100,'stock':%d,'per_buyer':1", BUYERS);
    const int from = cluster_primary_of(cluster, sale), to = from % CLUSTER_SHARDS + 1;
    const char *slot =
        first_line(cluster_ask(cluster, from, "CLUSTER", "KEYSLOT", cluster_key_of(sale)));
    const char *from_id = first_line(cluster_ask(cluster, from, "CLUSTER", "MYID"));
    const char *to_id = first_line(cluster_ask(cluster, to, "CLUSTER", "MYID"));
    Request *requests = buy_requests(shop_buyers(mall.shop, BUYERS), BUYERS, sale);
    Crowd *crowd = crowd_start(mall.shop, requests, BUYERS);

    crowd_advance(crowd, BUYERS / 4);
    cluster_ask(cluster, to, "CLUSTER", "SETSLOT", slot, "IMPORTING", from_id);
    cluster_ask(cluster, from, "CLUSTER", "SETSLOT", slot, "MIGRATING", to_id);
    crowd_poll(crowd);
    move_keys(cluster, slot, from, to);
    WAIT_UNTIL(listing_available(mall.shop, sale) >= 0); /* Through ASK: the slot is not yet its. */
    cr_assert(has_refused_with(cluster, from, "ASK"));
    cluster_ask(cluster, to, "CLUSTER", "SETSLOT", slot, "NODE", to_id);
    cluster_ask(cluster, from, "CLUSTER", "SETSLOT", slot, "NODE", to_id);

    const Responses replies = crowd_finish(crowd);
    for (size_t i = 0; i < BUYERS; i++) {
        if (replies.items[i].status == 202)
            continue;
        ASSERT_PROBLEM(replies.items[i], 503, "unavailable");
        ASSERT_STATUS(api_send(mall.shop, requests[i]), 202);
    }
    WAIT_UNTIL(shop_count_orders(mall.shop, sale, "unpaid") == BUYERS);
    cr_assert(has_refused_with(cluster, from, "MOVED"));
    cr_assert_eq(cluster_primary_of(cluster, sale), to);
    cr_assert_null(strstr(shop_log(mall.shop, "worker"), "rebuilt"));
    ASSERT_AUDIT(mall.shop);
}

/* Buying, storing, freeing a unit and rebuilding all go on. */
static void assert_others_work(const Mall *mall, int lost)
{
    for (size_t i = 0; i < PRODUCTS; i++) {
        const Listing sale = mall->sales[i];
        if (mall->primaries[i] == lost) {
            ASSERT_PROBLEM(buy(mall->shop, mall->buyer, sale), 503, "unavailable");
            continue;
        }
        /* Each rush process stalls once, when it first meets the silent shard. */
        Response won;
        WAIT_UNTIL((won = buy(mall->shop, mall->buyer, sale)).status == 202);
        const char *order_id = response_text(won, "id");
        order_await(mall->shop, mall->buyer, order_id, "unpaid");
        order_cancel(mall->shop, mall->buyer, order_id);
        WAIT_UNTIL(!shop_sql_int(mall->shop, "SELECT 1 FROM effects WHERE sale_id = %s", sale.id));
    }
    const size_t other = mall->primaries[0] == lost ? 2 : 0;
    cluster_ask(mall->cluster, mall->primaries[other], "FLUSHALL");
    await_selling(mall, mall->sales[other]);
}

Scenario(cluster, a_dead_or_frozen_shard_holds_up_no_other)
{
    const Mall mall = open_mall();
    const Cluster cluster = mall.cluster;
    /* The last shard has tag 0, where the revoked tokens are looked for first. */
    const int lost = CLUSTER_SHARDS, replica = cluster_replica_of(cluster, lost);
    cluster_kill(cluster, replica);

    kill(cluster_pid(cluster, lost), SIGSTOP);
    assert_others_work(&mall, lost);
    cluster_kill(cluster, lost);
    assert_others_work(&mall, lost);

    cluster_revive(cluster, lost);
    for (size_t i = 0; i < PRODUCTS; i++)
        await_selling(&mall, mall.sales[i]);
    ASSERT_AUDIT(mall.shop);
}

Scenario(cluster, a_failover_that_loses_writes_fails_only_claims_that_were_not_stored)
{
    const Mall mall = open_mall();
    const Listing sale = mall.sales[0];
    const int primary = mall.primaries[0], replica = cluster_replica_of(mall.cluster, primary);
    cluster_link(mall.cluster, replica, false);
    const char *stored = buy_unpaid(mall.shop, mall.buyer, sale);
    shop_wait_until_drained(mall.shop);
    shop_pause_worker(mall.shop);
    const char *lost = response_text(ASSERT_STATUS(buy(mall.shop, mall.buyer, sale), 202), "id");

    cluster_kill(mall.cluster, primary);
    shop_resume_worker(mall.shop);
    WAIT_UNTIL(cluster_leads(mall.cluster, replica));
    order_await(mall.shop, mall.buyer, lost, "failed");
    WAIT_WITHIN(RESUMES_WITHIN_MS, strstr(shop_log(mall.shop, "worker"), "rebuilt"));
    await_selling(&mall, sale);
    order_await(mall.shop, mall.buyer, stored, "unpaid");
    cr_assert_eq(shop_count_orders(mall.shop, sale, NULL), 2);
    ASSERT_AUDIT(mall.shop);

    const Outcome secrets = program_run(
        (Launch){ ARGUMENTS("grep", "-r", mall.cluster.password, shop_path(mall.shop, "log"),
                            mall.shop->supervisor->err_path) });
    cr_assert_eq(secrets.status, 1, "%s", secrets.out);
}
