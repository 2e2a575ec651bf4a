/* Workers die and freeze at the worst moments. On PostgreSQL another takes over. */
#include "harness/harness.h"
#include "harness/postgres.h"

#include <signal.h>

enum { TAKE_OVER_MS = 5000 };

static Shop *start_two_workers(void)
{
    if (!postgres_url())
        cr_skip_test("several workers need PostgreSQL");
    return shop_start((ShopOptions){ .rules = NO_LIMITS, .settings = { "pools.workers=2" } });
}

static const char *claim(Shop *shop, Person buyer, Listing sale)
{
    return response_text(ASSERT_STATUS(buy(shop, buyer, sale), 202), "id");
}

static bool reads(Shop *shop, Person buyer, const char *order_id, const char *state)
{
    return response_is(order_read(shop, buyer, order_id), "state", state);
}

static const char *drainer_of_new_product(Shop *shop, Person buyer)
{
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    buy_unpaid(shop, buyer, sale);
    return shop_redis(shop, "EVAL",
                      "return redis.call('GET', redis.call('KEYS', ARGV[1])[1] or '')", "0",
                      text("*:lease:%s", sale.product_id));
}

Scenario(workers, two_share_the_products_and_one_takes_over_from_a_dead_one)
{
    Shop *shop = start_two_workers();
    const Person buyer = shop_buyer(shop);
    const char *first = drainer_of_new_product(shop, buyer), *other;
    WAIT_UNTIL(*(other = drainer_of_new_product(shop, buyer)) && strcmp(other, first) != 0);

    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    kill(shop->supervisor->pid, SIGSTOP);
    shop_crash_at(shop, "in-commit");
    const char *order_id = claim(shop, buyer, sale);
    WAIT_WITHIN(TAKE_OVER_MS, reads(shop, buyer, order_id, "unpaid"));
    cr_assert(shop_has_crashed_at(shop, "in-commit"));
    kill(shop->supervisor->pid, SIGCONT);
    ASSERT_AUDIT(shop);
}

/* Wakes it and has it alone store the next claim, so that whatever it was about to do is done. */
static void wake_and_assert_no_harm(Shop *shop, pid_t frozen, Person buyer, Listing sale)
{
    shop_pause_worker(shop);
    const int64_t orders = shop_count_orders(shop, sale, NULL);
    const char *waiting = claim(shop, buyer, sale);
    kill(frozen, SIGCONT);
    order_await(shop, buyer, waiting, "unpaid");
    cr_assert_eq(shop_count_orders(shop, sale, "unpaid"), orders + 1);
    shop_resume_worker(shop);
    ASSERT_AUDIT(shop);
}

static void freeze_at(const char *point)
{
    Shop *shop = start_two_workers();
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':10");
    const Person buyer = shop_buyer(shop);
    shop_freeze_at(shop, point);
    const char *held = claim(shop, buyer, sale);
    const pid_t frozen = shop_frozen_worker(shop);
    const char *next = claim(shop, buyer, sale);
    WAIT_WITHIN(TAKE_OVER_MS, reads(shop, buyer, next, "unpaid"));
    cr_assert(reads(shop, buyer, held, "unpaid"));
    wake_and_assert_no_harm(shop, frozen, buyer, sale);
}

Scenario(workers, one_frozen_inside_its_transaction_is_taken_over)
{
    freeze_at("in-commit");
}

Scenario(workers, one_frozen_before_its_trim_is_taken_over)
{
    freeze_at("after-commit");
}

Scenario(workers, one_frozen_before_a_rebuild_does_not_repeat_it)
{
    Shop *shop = start_two_workers();
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':10");
    const Person buyer = shop_buyer(shop);
    buy_unpaid(shop, buyer, sale);
    shop_freeze_at(shop, "before-rebuild");
    shop_sql(shop, "UPDATE sales SET epoch = epoch + 1");
    const pid_t frozen = shop_frozen_worker(shop);
    WAIT_WITHIN(TAKE_OVER_MS, strstr(shop_log(shop, "worker"), "rebuilt"));
    wake_and_assert_no_harm(shop, frozen, buyer, sale);
}

/* To the server, this is a worker that froze while a large result was on its way to it. */
Scenario(workers, a_writer_that_stops_reading_its_result_loses_the_lock)
{
    Shop *shop = start_two_workers();
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    const Person buyer = shop_buyer(shop);
    postgres_write_and_stall(shop_store(shop)->db,
                             "SELECT repeat('x', 1000000) FROM generate_series(1, 1000)");
    const char *order_id = claim(shop, buyer, sale);
    WAIT_WITHIN(TAKE_OVER_MS, reads(shop, buyer, order_id, "unpaid"));
}

Scenario(workers, one_frozen_with_the_write_lock_does_not_hang_buying)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS, .needs_sqlite = true });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':101");
    const Person buyer = shop_buyer(shop);
    const Request *requests = buy_requests(shop_buyers(shop, 150), 150, sale);
    shop_freeze_at(shop, "in-commit");
    const char *held = claim(shop, buyer, sale);
    shop_frozen_worker(shop);

    const Responses replies = api_send_all(shop, requests, 150);
    cr_assert_eq(count_status(replies, 202), 100);
    cr_assert_eq(count_code(replies, "sold_out"), 50);
    cr_assert(reads(shop, buyer, held, "queued"));

    shop_resume_worker(shop);
    WAIT_UNTIL(shop_count_orders(shop, sale, "unpaid") == 101);
    ASSERT_AUDIT(shop);
}

/* Redis goes forward again before the worker wakes, so that only SQL can know what was said. */
Scenario(workers, a_claim_that_has_read_failed_never_becomes_an_order)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    const Person buyer = shop_buyer(shop);
    const char *older = shop_copy_redis(shop);
    shop_freeze_at(shop, "before-commit");
    const char *lost = claim(shop, buyer, sale);
    shop_frozen_worker(shop);
    const char *newer = shop_copy_redis(shop);

    shop_restore_redis(shop, older);
    order_await(shop, buyer, lost, "failed");
    shop_restore_redis(shop, newer);
    cr_assert(reads(shop, buyer, lost, "failed"));
    shop_resume_worker(shop);

    WAIT_UNTIL(strstr(shop_log(shop, "worker"), "rebuilt"));
    const Response won = ASSERT_STATUS(buy_patiently(shop, buyer, sale), 202);
    order_await(shop, buyer, response_text(won, "id"), "unpaid");
    cr_assert(reads(shop, buyer, lost, "failed"));
    ASSERT_AUDIT(shop);
}

Scenario(workers, a_late_trim_drops_no_claim_that_an_older_redis_has_taken_since)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':5,'per_buyer':1");
    const Person *buyers = shop_buyers(shop, 3);
    shop_pause_worker(shop);
    claim(shop, buyers[0], sale);
    const char *older = shop_copy_redis(shop);
    claim(shop, buyers[1], sale);
    shop_freeze_at(shop, "after-commit");
    shop_resume_worker(shop);
    WAIT_UNTIL(shop_count_orders(shop, sale, NULL) == 2);
    shop_frozen_worker(shop);

    shop_restore_redis(shop, older);
    WAIT_UNTIL(buy(shop, buyers[2], sale).status == 202);
    shop_resume_worker(shop);

    /* Its number was used, so that claim fails, and the buyer must get the allowance back. */
    WAIT_UNTIL(buy(shop, buyers[2], sale).status == 202);
    ASSERT_PROBLEM(buy_patiently(shop, buyers[1], sale), 409, "limit_reached");
    ASSERT_AUDIT(shop);
}
