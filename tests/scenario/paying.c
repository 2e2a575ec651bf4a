/* Paying with each provider, while calls and notifications are lost, repeated, late and forged. */
#include "harness/harness.h"
#include "harness/provider.h"

#include <inttypes.h>

static Response pay_with_balance(Till *till, Win win)
{
    add_balance(till->shop, win.buyer, 1900);
    return order_pay(till->shop, win.buyer, win.id);
}

static void assert_refunded_once(Till *till, Win win)
{
    WAIT_UNTIL(till_count_events(till, win, "stray_refunded") == 1);
    cr_assert_eq(fake_books(till, win.id, "refunds"), 1);
    cr_assert_eq(fake_books(till, win.id, "refunded"), 1900);
}

static void repeats_pay_once(Till *till, Listing sale)
{
    const Win win = till_check_out(till, sale);
    const char *url = response_text(till_progress(till, win), "url");
    const Response again = ASSERT_STATUS(api_send(till->shop, till_pay_request(till, win)), 200);
    cr_assert_str_eq(response_text(again, "url"), url);
    cr_assert_eq(fake_books(till, win.id, "payments"), 1);
    ASSERT_PROBLEM(
        api_get(till->shop, shop_buyer(till->shop), text("/api/orders/%s/payments", win.id)), 404,
        "not_found");

    fake_do(till, "set", "{'notices':'hold'}");
    cr_assert(fake_pay(till, win));
    cr_assert_eq(response_int(fake_do(till, "deliver", "{}"), "taken"), 2);
    cr_assert_eq(till_count_events(till, win, "paid"), 1);
    cr_assert_eq(till_count_events(till, win, "stray_payment"), 0);
    cr_assert(response_is(api_send(till->shop, till_pay_request(till, win)), "state", "paid"));
}

static void lost_notifications_are_made_up_for(Till *till, Listing sale)
{
    fake_do(till, "set", "{'notices':'drop'}");
    const Win returns = till_check_out(till, sale), leaves = till_check_out(till, sale);
    const char *check = text("/api/orders/%s/payments/check", returns.id);
    ASSERT_OK(api_post(till->shop, returns.buyer, check, NULL));
    WAIT_UNTIL(fake_books(till, NULL, "calls.query") > 0);
    cr_assert(till_is(till, returns, "unpaid"), "coming back proves nothing");

    cr_assert(fake_pay(till, returns) && fake_pay(till, leaves));
    shop_kill(till->shop, "worker");
    WAIT_UNTIL((till_skip_waits(till), till_is(till, leaves, "paid")));
    till_await(till, returns, "paid");
    fake_do(till, "set", "{'notices':'send'}");
}

static void a_create_is_sent_again_unchanged(Till *till, Listing sale)
{
    fake_do(till, "fault", "{'call':'create','kind':'lose_reply'}");
    fake_do(till, "fault", "{'call':'create','kind':'probe'}");
    const int64_t calls_before = fake_books(till, NULL, "calls.create");
    const Win win = till_check_out(till, sale);
    const int64_t probes = strcmp(till->method, "wechat") == 0;
    cr_assert_eq(fake_books(till, NULL, "calls.create") - calls_before, 2 + probes);
    cr_assert_eq(fake_books(till, win.id, "payments"), 1);
}

static void a_refusal_tells_buyer_and_merchant(Till *till, Listing sale)
{
    fake_do(till, "fault", "{'call':'create','kind':'refuse'}");
    const Win win = till_win(till, sale);
    ASSERT_OK(api_send(till->shop, till_pay_request(till, win)));
    WAIT_UNTIL(response_is(till_progress(till, win), "failure", "refused"));
    ASSERT_CONTAINS(response_text(till_alerts(till), "items.0.problem"), "Not allowed");

    fake_do(till, "set", "{'down':'refuse'}");
    ASSERT_STATUS(api_send(till->shop, till_pay_request(till, win)), 202);
    WAIT_UNTIL((till_skip_waits(till), !strstr(till_alerts(till).body, "Not allowed")));
    cr_assert_eq(response_count(till_alerts(till), "items"), 1, "silence is reported too");
    fake_do(till, "set", "{'down':false}");
    WAIT_UNTIL((till_skip_waits(till), response_has(till_progress(till, win), "url")));
}

static void a_second_payment_goes_back(Till *till, Listing sale)
{
    const Win switches = till_check_out(till, sale);
    ASSERT_OK(pay_with_balance(till, switches));
    WAIT_UNTIL(fake_books(till, switches.id, "open") == 0);

    const Win twice = till_check_out(till, sale);
    fake_do(till, "set", "{'notices':'drop'}");
    cr_assert(fake_pay(till, twice));
    ASSERT_OK(pay_with_balance(till, twice));
    assert_refunded_once(till, twice);
    cr_assert(till_is(till, twice, "paid"));
}

ProviderScenario(paying, each_payment_counts_once)
{
    Till *till = till_open(method, NULL);
    const Response product = api_post(till->shop, shop_merchant(till->shop), "/api/products",
                                      json("{'name':'🔥 a&b=c \\'%s\\''}", repeated("水壶", 40)));
    const Response made = api_post(till->shop, shop_merchant(till->shop),
                                   text("/api/products/%s/sales", response_text(product, "id")),
                                   json("{'price':1900,'stock':20}"));
    const Listing sale = { .orders_path = text("/api/sales/%s/orders", response_text(made, "id")) };
    cr_assert(response_is(api_get(till->shop, ANYONE, "/api/shop"), "payment_methods.1", method));

    repeats_pay_once(till, sale);
    lost_notifications_are_made_up_for(till, sale);
    a_create_is_sent_again_unchanged(till, sale);
    a_refusal_tells_buyer_and_merchant(till, sale);
    a_second_payment_goes_back(till, sale);
    ASSERT_AUDIT(till->shop);

    shop_sql(till->shop, "DELETE FROM ledger WHERE kind = 'stray_refund'");
    const Outcome audit = shop_command(till->shop, NULL, "audit");
    cr_assert_eq(audit.status, 1);
    ASSERT_CONTAINS(text("%s%s", audit.out, audit.err), "stray_refund rows");
}

ProviderScenario(paying, nothing_false_pays_an_order)
{
    Till *till = till_open(method, NULL);
    Shop *shop = till->shop;
    const Listing sale = shop_open_sale(shop, "'price':1900,'stock':5");
    const Win win = till_check_out(till, sale);
    const char *path = text("/api/payments/%s/notifications", method);
    ASSERT_PROBLEM(api_post(shop, ANYONE, path, "{}"), 400, "bad_input");
    ASSERT_PROBLEM(api_post(shop, ANYONE, "/api/payments/balance/notifications", "{}"), 404,
                   "not_found");
    for (const char *const *how = ARGUMENTS("wrong", "stale"); *how; how++) {
        const Response forged =
            fake_do(till, "forge", "{'order':'%s','signing':'%s'}", win.id, *how);
        cr_assert_eq(response_int(forged, "status"), 400);
    }
    cr_assert_eq(response_count(till_alerts(till), "items"), 0);

    const char *const tampers[][2] = { { json("{'amount':19}"), "amount" },
                                       { json("{'currency':'HKD'}"), "currency" },
                                       { json("{'foreign':true}"), "merchant" },
                                       { json("{'order':'other'}"), "reference" } };
    for (size_t i = 0; i < COUNT_OF(tampers); i++) {
        const Response forged =
            fake_do(till, "forge", "{'order':'%s','tamper':%s}", win.id, tampers[i][0]);
        cr_assert_eq(response_int(forged, "status"), 200);
        ASSERT_CONTAINS(response_text(till_alerts(till), "items.0.problem"), tampers[i][1]);
    }
    cr_assert(till_is(till, win, "unpaid"));

    /* The retry asks the provider, which knows of no such payment. */
    const char *retry =
        text("/api/merchant/alerts/%s/retry", response_text(till_alerts(till), "items.0.id"));
    ASSERT_PROBLEM(api_post(shop, shop_person(shop, ROLE_MERCHANT), retry, NULL), 404, "not_found");
    ASSERT_OK(api_post(shop, shop_merchant(shop), retry, NULL));
    WAIT_UNTIL(shop_sql_int(shop, "SELECT COUNT(*) FROM outbox WHERE kind = 'mismatch'") == 0);
    cr_assert(fake_pay(till, win) && till_is(till, win, "paid"));

    /* An answer to a query is held to the same. */
    fake_do(till, "set", "{'notices':'drop'}");
    const Win cheap = till_check_out(till, sale);
    fake_do(till, "pay", "{'order':'%s','tamper':{'amount':19}}", cheap.id);
    ASSERT_OK(api_post(shop, cheap.buyer, text("/api/orders/%s/payments/check", cheap.id), NULL));
    WAIT_UNTIL(response_is(till_progress(till, cheap), "failure", "mismatch"));
    cr_assert(till_is(till, cheap, "unpaid"));
    cr_assert_str_eq(response_text(till_alerts(till), "items.0.order_id"), cheap.id);
    ASSERT_AUDIT(shop);
}

ProviderScenario(paying, the_deadline_asks_the_provider_first)
{
    Till *till = till_open(method, ARGUMENTS("payments.grace_s=5"));
    Shop *shop = till->shop;
    const Listing ample = shop_open_sale(shop, "'price':1900,'stock':9");
    fake_do(till, "set", "{'notices':'drop'}");

    const Win leaves = till_check_out(till, ample);
    order_falls_due(shop, leaves.id, 0);
    till_await(till, leaves, "expired");
    cr_assert_not(fake_pay(till, leaves), "the unit was freed before the payment was closed");
    ASSERT_PROBLEM(api_send(shop, till_pay_request(till, leaves)), 409, "wrong_state");

    /* The provider takes longer than the buyer has, and then its notification is lost. */
    fake_do(till, "fault", "{'call':'create','kind':'delay'}");
    const Win unheard = till_win(till, ample);
    ASSERT_STATUS(api_send(shop, till_pay_request(till, unheard)), 202);
    order_falls_due(shop, unheard.id, 2 * SECOND_MS);
    WAIT_UNTIL(response_has(till_progress(till, unheard), "url"));
    cr_assert(fake_pay(till, unheard));
    till_await(till, unheard, "paid");

    const Listing sale = shop_open_sale(shop, "'price':1900,'stock':1");
    const Win late = till_check_out(till, sale);
    const Win idle = till_win(till, ample), waits = till_win(till, ample);
    fake_do(till, "set", "{'notices':'hold','down':'refuse'}");
    ASSERT_STATUS(api_send(shop, till_pay_request(till, waits)), 202);
    for (const char *const *id = ARGUMENTS(late.id, idle.id, waits.id); *id; id++)
        order_falls_due(shop, *id, 0);
    till_await(till, idle, "expired");
    cr_assert(till_is(till, late, "unpaid"), "there was no grace");
    till_await(till, late, "expired");
    till_await(till, waits, "expired");

    const Person next = shop_buyer(shop);
    WAIT_UNTIL(buy(shop, next, sale).status == 202);
    cr_assert(fake_pay(till, late));
    fake_do(till, "set", "{'down':false}");
    fake_do(till, "deliver", "{}");
    assert_refunded_once(till, late);
    cr_assert(till_is(till, late, "expired"));
    ASSERT_AUDIT(shop);
}

static Win *win_all(Till *till, Listing sale, size_t count)
{
    const Person *buyers = shop_buyers(till->shop, count);
    const Responses bought = api_send_all(till->shop, buy_requests(buyers, count, sale), count);
    WAIT_UNTIL(shop_count_orders(till->shop, sale, "unpaid") == (int64_t)count);
    Win *wins = ARENA_NEW(scenario_arena(), Win, count);
    for (size_t i = 0; i < count; i++)
        wins[i] = (Win){ buyers[i], response_text(bought.items[i], "id") };
    return wins;
}

static Responses press_all(Till *till, const Win *wins, size_t count)
{
    Request *requests = ARENA_NEW(scenario_arena(), Request, count);
    for (size_t i = 0; i < count; i++)
        requests[i] = till_pay_request(till, wins[i]);
    return api_send_all(till->shop, requests, count);
}

static int64_t count_checkouts(Till *till, const char *condition)
{
    return shop_sql_int(till->shop, "SELECT COUNT(*) FROM checkouts WHERE %s", condition);
}

ProviderScenario(paying, a_kill_loses_no_payment)
{
    enum { WINNERS = 20 };
    Till *till = till_open(method, ARGUMENTS("stripe.calls_per_second=100"));
    Shop *shop = till->shop;
    const Listing sale = shop_open_sale(shop, "'price':1900,'stock':%d", WINNERS);
    const Win *wins = win_all(till, sale, WINNERS);
    shop_crash_at(shop, "after-call");
    press_all(till, wins, WINNERS);
    WAIT_UNTIL(count_checkouts(till, "state = 'ready'") == WINNERS);
    cr_assert(shop_has_crashed_at(shop, "after-call"));
    cr_assert_eq(fake_books(till, NULL, "payments"), WINNERS);

    shop_crash_at(shop, "in-notification");
    cr_assert(fake_pay(till, wins[0]) && shop_has_crashed_at(shop, "in-notification"));

    /* Half pay and cancel. All dies while their refunds are under way, and the rest pay then. */
    fake_do(till, "set", "{'notices':'drop'}");
    fake_do(till, "fault", "{'call':'refund','kind':'delay'}");
    for (size_t i = WINNERS / 2; i < WINNERS; i++) {
        cr_assert(fake_pay(till, wins[i]));
        order_cancel(shop, wins[i].buyer, wins[i].id);
    }
    WAIT_UNTIL(fake_books(till, NULL, "refunds") > 0);
    shop_kill_all(shop);
    fake_do(till, "payAll", "{}");
    shop_run(shop);

    WAIT_UNTIL((till_skip_waits(till), shop_sql_int(shop, "SELECT COUNT(*) FROM outbox") == 0));
    cr_assert_eq(shop_count_orders(shop, sale, "paid"), WINNERS / 2);
    cr_assert_eq(fake_books(till, NULL, "paid"), WINNERS * 1900);
    cr_assert_eq(fake_books(till, NULL, "refunded"), WINNERS / 2 * 1900);
    cr_assert_eq(fake_books(till, NULL, "refunds"), WINNERS / 2);
    ASSERT_AUDIT(shop);
}

Scenario(paying, five_hundred_winners_share_25_calls_a_second)
{
    enum { WINNERS = 500 };
    Till *till = till_open("stripe", ARGUMENTS("payments.grace_s=4"));
    Shop *shop = till->shop;
    fake_do(till, "set", "{'per_second':25}");
    const Listing sale =
        shop_open_sale(shop, "'price':1900,'stock':%d,'pay_within_s':600", WINNERS);
    const Win *wins = win_all(till, sale, WINNERS);

    /* However slow this machine, the worker meets them all in one instant. */
    shop_pause_worker(shop);
    const Responses pressed = press_all(till, wins, WINNERS);
    for (size_t i = 0; i < WINNERS; i++)
        cr_assert(response_is(pressed.items[i], "progress", "preparing"));

    /* The queue is 20 s long: longer than the time left to pay and the grace together. */
    const int64_t pay_by_ms = clock_now_ms() + 12 * SECOND_MS;
    shop_sql(shop, "UPDATE orders SET due_at = %" PRId64 ", created_at = %" PRId64, pay_by_ms,
             pay_by_ms - 600 * SECOND_MS);
    shop_resume_worker(shop);
    /* The pace is the shop's, however many workers it has. */
    program_start((Launch){ ARGUMENTS(program_path("seckill-worker"), "--dir", shop->dir) });

    WAIT_WITHIN(6 * WAIT_MS, count_checkouts(till, "state = 'preparing'") == 0);
    cr_assert_eq(count_checkouts(till, "target IS NOT NULL"), WINNERS, "some got no page");
    cr_assert_eq(count_checkouts(till, "state = 'ready' AND changed_at + 12000 >"
                                       " (SELECT due_at FROM orders WHERE ref = order_ref)"),
                 0, "the wait was taken from somebody's time to pay");
    const Rows last = shop_sql(shop, "SELECT o.id FROM checkouts c JOIN orders o ON ref = order_ref"
                                     " WHERE c.state = 'ready' ORDER BY changed_at DESC LIMIT 1");
    cr_assert(fake_pay(till, (Win){ .id = row_text(rows_first(&last), "id") }));
    cr_assert_eq(shop_count_orders(shop, sale, "paid"), 1);
    cr_assert_eq(fake_books(till, NULL, "payments"), WINNERS);
    /* A busy machine bunches some calls on their way. Twice the pace would be refused 500 times. */
    const int64_t refused = fake_books(till, NULL, "calls.over_limit");
    cr_assert_lt(refused, WINNERS / 3, "%" PRId64 " calls were over the limit", refused);
    ASSERT_AUDIT(shop);
}

Scenario(paying, a_hanging_provider_holds_up_nothing_else)
{
    enum { WINNERS = 100 };
    Till *till = till_open("stripe", ARGUMENTS("stripe.calls_per_second=1000"));
    Shop *shop = till->shop;
    fake_do(till, "set", "{'down':'hang'}");
    const Listing sale = shop_open_sale(shop, "'price':1900,'stock':%d", WINNERS + 1);
    const Responses pressed = press_all(till, win_all(till, sale, WINNERS), WINNERS);
    cr_assert_eq(count_status(pressed, 202), WINNERS);
    WAIT_UNTIL(fake_books(till, NULL, "calls.create") >= 64);

    cr_assert(response_is(pay_with_balance(till, till_win(till, sale)), "state", "paid"));
    cr_assert_eq(shop_sql_int(shop, "SELECT MAX(failures) FROM outbox"), 0,
                 "the shop went on only once the calls had timed out");
}

Scenario(paying, stripe_is_offered_only_for_what_it_takes)
{
    Till *till = till_open("stripe", NULL);
    const Win win = till_win(till, shop_open_sale(till->shop, "'price':49,'stock':1"));
    cr_assert_eq(response_count(till_progress(till, win), "methods"), 1);
    ASSERT_PROBLEM(api_send(till->shop, till_pay_request(till, win)), 400, "bad_input");
    till->method = "wechat";
    ASSERT_CONTAINS(api_send(till->shop, till_pay_request(till, win)).body,
                    "method must be one of");
}

Scenario(paying, wechat_suits_the_browser)
{
    const char *verify_file = scenario_file("MP_verify_aB3.txt", "aB3");
    Till *till = till_open("wechat", ARGUMENTS(text("wechat.verify_file=%s", verify_file)));
    Shop *shop = till->shop;
    cr_assert_str_eq(api_get(shop, ANYONE, "/MP_verify_aB3.txt").body, "aB3");
    ASSERT_STATUS(api_get(shop, ANYONE, "/MP_verify_other.txt"), 404);

    const Win win = till_check_out(till, shop_open_sale(shop, "'price':1900,'stock':1"));
    ASSERT_CONTAINS(api_get(shop, win.buyer, text("/api/orders/%s/payments/qr", win.id)).body,
                    "<svg");

    /* On a phone the code is closed first, and a stale link is renewed under its number. */
    Request request = till_pay_request(till, win);
    request.headers[0] = "User-Agent: Mozilla/5.0 (iPhone) Mobile/15E148";
    WAIT_UNTIL(strstr(api_send(shop, request).body, "/h5?"));
    cr_assert_eq(fake_books(till, win.id, "open"), 1);
    shop_sql(shop, "UPDATE checkouts SET changed_at = changed_at - 300000");
    WAIT_UNTIL(strstr(api_send(shop, request).body, "/h5?"));
    cr_assert_eq(fake_books(till, NULL, "calls.create"), 3);
    cr_assert_eq(fake_books(till, win.id, "payments"), 2);

    request.headers[0] = "User-Agent: Mozilla/5.0 (iPhone) Mobile/15E148 MicroMessenger/8.0";
    const char *url = response_text(api_send(shop, request), "url");
    const char *state = text("%.16s", strstr(url, "&state=") + strlen("&state="));
    request.body = json("{'method':'wechat','code':'x','state':'0123456789abcdef'}");
    ASSERT_PROBLEM(api_send(shop, request), 400, "bad_input");
    request.body = json("{'method':'wechat','code':'used','state':'%s'}", state);
    ASSERT_OK(api_send(shop, request));
    WAIT_UNTIL(response_is(till_progress(till, win), "failure", "sign_in"));
    ASSERT_AUDIT(shop);
}
