/* Waiting for a returned unit. */
#include "harness/line.h"
#include "harness/harness.h"

static Shop *start(void)
{
    return shop_start((ShopOptions){ .rules = NO_LIMITS });
}

static void assert_ahead(Shop *shop, Person buyer, Listing sale, int64_t ahead)
{
    cr_assert_eq(response_int(place_await(shop, buyer, sale, "waiting"), "ahead"), ahead);
}

Scenario(line, a_returned_unit_goes_to_the_first_who_is_still_there)
{
    enum { GONE = 10, PEOPLE = GONE + 3 };
    Shop *shop = start();
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1,'per_buyer':1");
    const Person holder = shop_buyer(shop), outsider = shop_buyer(shop);
    const Person *people = shop_buyers(shop, PEOPLE);
    ASSERT_PROBLEM(enter(shop, people[0], sale), 409, "wrong_state");
    const char *order = buy_unpaid(shop, holder, sale);
    ASSERT_PROBLEM(enter(shop, holder, sale), 409, "limit_reached");
    ASSERT_PROBLEM(place_read(shop, outsider, sale), 404, "not_found");

    for (int i = 0; i < PEOPLE; i++)
        ASSERT_STATUS(enter(shop, people[i], sale), 202);
    ASSERT_STATUS(enter(shop, people[GONE], sale), 202);
    assert_ahead(shop, people[GONE], sale, GONE);
    shop_sql(shop, "UPDATE accounts SET banned = 1 WHERE id = %s", people[0].id);
    for (int i = 1; i < GONE; i++)
        ASSERT_OK(leave_line(shop, people[i], sale));
    place_await(shop, people[1], sale, "left");
    ASSERT_STATUS(enter(shop, people[1], sale), 202);

    order_cancel(shop, holder, order);
    ASSERT_PROBLEM(buy(shop, outsider, sale), 409, "sold_out");
    order = order_won(shop, people[GONE], sale);
    order_await(shop, people[GONE], order, "unpaid");
    ASSERT_PROBLEM(leave_line(shop, people[GONE], sale), 409, "wrong_state");
    assert_ahead(shop, people[GONE + 1], sale, 0);
    assert_ahead(shop, people[1], sale, 2);
    WAIT_UNTIL(response_is(api_get(shop, ANYONE, sale.path), "state", "all_held") &&
               strstr(api_get(shop, ANYONE, sale.path).body,
                      json("'line':{'length':14,'served':11,'can_move':true}")));

    /* Once the last unit is paid for it is over, until more stock comes. */
    add_balance(shop, people[GONE], 100);
    ASSERT_OK(order_pay(shop, people[GONE], order));
    place_await(shop, people[GONE + 1], sale, "over");
    WAIT_UNTIL(strstr(api_get(shop, ANYONE, sale.path).body, json("'can_move':false")));
    ASSERT_OK(restock(shop, sale, 4));
    order_won(shop, people[1], sale);
    WAIT_UNTIL(buy(shop, outsider, sale).status == 202);
    shop_wait_until_drained(shop);
    cr_assert_eq(shop_count_orders(shop, sale, "unpaid"), 4);
    ASSERT_AUDIT(shop);
}

Scenario(line, one_whom_sql_has_not_seen_yet_still_comes_before_a_new_request)
{
    Shop *shop = start();
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    const Person holder = shop_buyer(shop), waiter = shop_buyer(shop), outsider = shop_buyer(shop);
    const char *order = buy_unpaid(shop, holder, sale);

    shop_pause_worker(shop);
    ASSERT_STATUS(enter(shop, waiter, sale), 202);
    place_await(shop, waiter, sale, "queued");
    ASSERT_PROBLEM(leave_line(shop, waiter, sale), 503, "busy");
    order_cancel(shop, holder, order);
    ASSERT_PROBLEM(buy(shop, outsider, sale), 409, "sold_out");
    ASSERT_AUDIT(shop);
    shop_crash_at(shop, "after-serving");
    shop_resume_worker(shop);
    order = order_won(shop, waiter, sale);
    WAIT_UNTIL(shop_has_crashed_at(shop, "after-serving"));

    /* Redis forgets a unit that is on its way to the line. */
    ASSERT_STATUS(enter(shop, holder, sale), 202);
    place_await(shop, holder, sale, "waiting");
    shop_pause_worker(shop);
    order_cancel(shop, waiter, order);
    shop_empty_redis(shop);
    shop_resume_worker(shop);
    ASSERT_PROBLEM(buy_patiently(shop, outsider, sale), 409, "sold_out");
    order_won(shop, holder, sale);
    cr_assert_eq(shop_count_orders(shop, sale, NULL), 3);
    ASSERT_AUDIT(shop);
}

Scenario(line, no_offer_goes_out_while_a_sale_is_paused_or_after_it_has_closed)
{
    Shop *shop = start();
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':2");
    const Person *people = shop_buyers(shop, 4);
    const char *first = buy_unpaid(shop, people[0], sale),
               *second = buy_unpaid(shop, people[1], sale);
    ASSERT_STATUS(enter(shop, people[2], sale), 202);
    ASSERT_STATUS(enter(shop, people[3], sale), 202);

    ASSERT_OK(reschedule(shop, sale, "'paused':true"));
    ASSERT_PROBLEM(enter(shop, people[0], sale), 409, "paused");
    order_cancel(shop, people[0], first);
    order_cancel(shop, people[1], second);
    ASSERT_OK(restock(shop, sale, -1));
    WAIT_UNTIL(listing_available(shop, sale) == 1);
    cr_assert_eq(shop_count_orders(shop, sale, NULL), 2);
    ASSERT_OK(reschedule(shop, sale, "'paused':false"));
    const char *offer = order_won(shop, people[2], sale);

    ASSERT_OK(api_post(shop, shop_merchant(shop), text("%s/close", sale.path), NULL));
    order_falls_due(shop, offer, 0);
    order_await(shop, people[2], offer, "expired");
    WAIT_UNTIL(listing_is(shop, sale, "closed") && listing_available(shop, sale) == 1);
    place_await(shop, people[3], sale, "over");
    cr_assert_eq(shop_count_orders(shop, sale, NULL), 3);
    ASSERT_AUDIT(shop);
}

static Response ask_for(Shop *shop, Request request, Listing sale, int option, int quantity)
{
    request.body = json("{'quantity':%d,'option':'%s'}", quantity, listing_option(sale, option));
    return api_send(shop, request);
}

Scenario(line, each_option_has_its_line_and_the_cap_spans_them)
{
    Shop *shop = start();
    const Listing sale = shop_open_sale(
        shop,
        "'price':100,'per_buyer':3,'options':[{'label':'S','stock':2},{'label':'M','stock':9}]");
    const Person holder = shop_buyer(shop), waiter = shop_buyer(shop);
    const char *order =
        response_text(ASSERT_OK(ask_for(shop, buy_request(holder, sale), sale, 1, 2)), "id");
    order_await(shop, holder, order, "unpaid");

    ASSERT_PROBLEM(enter(shop, waiter, sale), 400, "bad_input");
    ASSERT_PROBLEM(ask_for(shop, enter_request(waiter, sale), sale, 2, 1), 409, "wrong_state");
    ASSERT_PROBLEM(ask_for(shop, enter_request(waiter, sale), sale, 1, 4), 409, "limit_reached");
    ASSERT_STATUS(ask_for(shop, enter_request(waiter, sale), sale, 1, 3), 202);
    ASSERT_PROBLEM(ask_for(shop, enter_request(waiter, sale), sale, 1, 1), 409, "wrong_state");
    ASSERT_PROBLEM(ask_for(shop, buy_request(waiter, sale), sale, 2, 1), 409, "limit_reached");

    order_cancel(shop, holder, order);
    cr_assert_eq(response_int(order_read(shop, waiter, order_won(shop, waiter, sale)), "quantity"),
                 2);
    WAIT_UNTIL(ask_for(shop, buy_request(waiter, sale), sale, 2, 1).status == 202);
    ASSERT_PROBLEM(ask_for(shop, buy_request(waiter, sale), sale, 2, 1), 409, "limit_reached");

    /* A sale that charges the balance passes the unit on from each who cannot pay. */
    const Listing charged = shop_open_sale(shop, "'price':100,'stock':0,'charge_balance':true");
    enter_all(shop, shop_buyers(shop, 5), 5, charged);
    ASSERT_STATUS(enter(shop, waiter, charged), 202);
    add_balance(shop, waiter, 100);
    ASSERT_OK(restock(shop, charged, 1));
    order_await(shop, waiter, order_won(shop, waiter, charged), "paid");
    cr_assert_eq(shop_count_orders(shop, charged, "failed"), 5);
    ASSERT_AUDIT(shop);
}
