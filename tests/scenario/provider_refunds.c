/* Money that goes back through a provider: at the shop's wish, or without it. */
#include "harness/harness.h"
#include "harness/provider.h"

static Response manage(Till *till, Win win, const char *action, const char *body)
{
    return order_post(till->shop, shop_merchant(till->shop), win.id, action, body);
}

/* Waits for the one alert, and returns its path. */
static const char *await_alert(Till *till, const char *words)
{
    WAIT_UNTIL(strstr(till_alerts(till).body, words));
    cr_assert_eq(response_count(till_alerts(till), "items"), 1);
    return text("/api/merchant/alerts/%s", response_text(till_alerts(till), "items.0.id"));
}

static void retry(Till *till, const char *alert)
{
    ASSERT_OK(api_post(till->shop, shop_merchant(till->shop), text("%s/retry", alert), NULL));
}

static void assert_refunded(Till *till, Win win, int64_t refunds)
{
    till_await(till, win, "refunded");
    cr_assert_eq(fake_books(till, win.id, "refunded"), 1900);
    cr_assert_eq(fake_books(till, win.id, "refunds"), refunds);
}

ProviderScenario(provider_refunds, a_refund_is_paid_out_once)
{
    Till *till = till_open(method, NULL);
    const Listing sale = shop_open_sale(till->shop, "'price':1900,'stock':10");
    const Win in_parts = till_sell(till, sale);
    ASSERT_OK(manage(till, in_parts, "refund", json("{'amount':400}")));
    ASSERT_OK(manage(till, in_parts, "refund", "{}"));
    assert_refunded(till, in_parts, 2);
    cr_assert_eq(response_int(api_get(till->shop, in_parts.buyer, "/api/me"), "balance"), 0);

    const char *const faults[] = { "lose_reply", "fail_before", "fail_after" };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const Win win = till_sell(till, sale);
        fake_do(till, "set", "{'notices':'drop'}");
        fake_do(till, "fault", "{'call':'refund','kind':'%s'}", faults[i]);
        cr_assert(response_is(manage(till, win, "refund", "{}"), "state", "refunding"));
        assert_refunded(till, win, 1);
        fake_do(till, "set", "{'notices':'send'}");
    }

    /* It takes its time, and the news of its end is lost. */
    const Win slow = till_sell(till, sale);
    fake_do(till, "set", "{'notices':'drop','refunds':'pend'}");
    ASSERT_OK(manage(till, slow, "refund", "{}"));
    WAIT_UNTIL(shop_sql_int(till->shop, "SELECT COUNT(*) FROM outbox WHERE lane = 2"));
    cr_assert(till_is(till, slow, "refunding"));
    ASSERT_AUDIT(till->shop);
    fake_do(till, "settleRefund", "{'order':'%s','state':'succeeded'}", slow.id);
    till_skip_waits(till);
    assert_refunded(till, slow, 1);
    ASSERT_AUDIT(till->shop);
}

ProviderScenario(provider_refunds, a_refused_refund_waits_for_a_person)
{
    Till *till = till_open(method, NULL);
    Shop *shop = till->shop;
    const Listing sale = shop_open_sale(shop, "'price':1900,'stock':10");
    const Win refused = till_sell(till, sale), by_hand = till_sell(till, sale);
    fake_do(till, "set", "{'refunds':'refuse'}");
    ASSERT_OK(manage(till, refused, "refund", "{}"));
    const char *alert = await_alert(till, "Insufficient funds");
    ASSERT_PROBLEM(api_delete(shop, shop_merchant(shop), alert), 409, "wrong_state");
    const Response others = api_get(shop, shop_person(shop, ROLE_MERCHANT), "/api/merchant/alerts");
    cr_assert_eq(response_count(others, "items"), 0);
    fake_do(till, "set", "{'refunds':'succeed'}");
    retry(till, alert);
    assert_refunded(till, refused, 1);

    /* The bank sends it back. Only now may there be a new number. */
    fake_do(till, "settleRefund", "{'order':'%s','state':'failed'}", refused.id);
    alert = await_alert(till, "could not pay");
    ASSERT_AUDIT(shop);
    retry(till, alert);
    WAIT_UNTIL(shop_sql_int(shop, "SELECT COUNT(*) FROM outbox") == 0);
    assert_refunded(till, refused, 2);

    fake_do(till, "set", "{'refunds':'refuse'}");
    ASSERT_OK(manage(till, by_hand, "refund", "{}"));
    await_alert(till, "Insufficient funds");
    fake_do(till, "refundOutside", "{'order':'%s','amount':1900}", by_hand.id);
    assert_refunded(till, by_hand, 1);
    cr_assert_eq(response_count(till_alerts(till), "items"), 0);
    ASSERT_AUDIT(shop);
}

ProviderScenario(provider_refunds, a_refund_at_the_provider_holds_back_shipping)
{
    Till *till = till_open(method, NULL);
    Shop *shop = till->shop;
    const Listing sale = shop_open_sale(shop, "'price':1900,'stock':2");
    const Win part = till_sell(till, sale);
    fake_do(till, "refundOutside", "{'order':'%s','amount':500}", part.id);
    cr_assert_eq(response_int(till_await(till, part, "paid"), "refunded"), 500);
    ASSERT_PROBLEM(order_ship(till->shop, part.id), 409, "wrong_state");
    const Person merchant = shop_merchant(shop);
    cr_assert_eq(
        response_count(api_get(shop, merchant, "/api/merchant/orders?state=to_ship"), "items"), 0);
    cr_assert_eq(response_int(api_get(shop, merchant, "/api/merchant/summary"), "to_ship"), 0);
    ASSERT_OK(api_delete(shop, shop_merchant(shop), await_alert(till, "A part was refunded")));
    ASSERT_OK(order_ship(till->shop, part.id));

    /* The refund's notification overtakes the payment's, and each comes twice. */
    const Win whole = till_check_out(till, sale);
    fake_do(till, "set", "{'notices':'hold'}");
    cr_assert(fake_pay(till, whole));
    fake_do(till, "refundOutside", "{'order':'%s','amount':1900}", whole.id);
    cr_assert_eq(response_int(fake_do(till, "deliver", "{}"), "taken"), 4);
    assert_refunded(till, whole, 1);
    ASSERT_PROBLEM(order_ship(till->shop, whole.id), 409, "wrong_state");
    WAIT_UNTIL(listing_available(shop, sale) == 1);
    ASSERT_AUDIT(shop);
}

Scenario(provider_refunds, a_dispute_holds_back_shipping)
{
    Till *till = till_open("stripe", NULL);
    const Listing sale = shop_open_sale(till->shop, "'price':1900,'stock':3");
    const Win won = till_sell(till, sale), lost = till_sell(till, sale);
    const Win quiet = till_sell(till, sale);
    fake_do(till, "dispute", "{'order':'%s','status':'needs_response'}", won.id);
    await_alert(till, "disputes");
    ASSERT_PROBLEM(order_ship(till->shop, won.id), 409, "wrong_state");
    ASSERT_PROBLEM(manage(till, won, "refund", "{}"), 409, "wrong_state");
    cr_assert_eq(shop_sql_int(till->shop, "SELECT amount FROM ledger WHERE kind = 'dispute'"),
                 1900);
    ASSERT_AUDIT(till->shop);
    fake_do(till, "dispute", "{'order':'%s','status':'won'}", won.id);
    ASSERT_OK(order_ship(till->shop, won.id));

    fake_do(till, "refundCharge", "{'order':'%s','amount':1900}", quiet.id);
    assert_refunded(till, quiet, 1);

    fake_do(till, "set", "{'notices':'hold'}");
    fake_do(till, "dispute", "{'order':'%s','status':'needs_response'}", lost.id);
    fake_do(till, "dispute", "{'order':'%s','status':'lost'}", lost.id);
    fake_do(till, "deliver", "{}");
    cr_assert(till_is(till, lost, "refunded"));
    cr_assert_eq(response_count(till_alerts(till), "items"), 0);
    ASSERT_AUDIT(till->shop);
}
