#include "provider.h"

#include "outsider.h"
#include "scenario.h"

Response fake_do_with(Till *till, const char *order, const char *argument)
{
    return ASSERT_OK(api_post(&till->fake, ANYONE, text("/control/%s", order), argument));
}

static Response read_books(Till *till, const char *order_id)
{
    return fake_do(till, "books", "{'order':'%s'}", order_id ? order_id : "");
}

int64_t fake_books(Till *till, const char *order_id, const char *figure)
{
    return response_int(read_books(till, order_id), figure);
}

bool fake_pay(Till *till, Win win)
{
    return response_bool(fake_do(till, "pay", "{'order':'%s'}", win.id), "paid");
}

/* The fake has found no fault with any call, and no log has one of its keys. */
static void check_conduct(void *subject)
{
    Till *till = subject;
    cr_assert_str_eq(response_text(read_books(till, NULL), "complaints"), "");
    cr_assert_null(strstr(shop_log(till->shop, "worker"), "of_the_fake"));
    cr_assert_null(strstr(shop_log(till->shop, "shop"), "of_the_fake"));
}

Till *till_open(const char *method, const char *const *settings)
{
    Till *till = ARENA_NEW(scenario_arena(), Till, 1);
    till->method = method;
    till->fake = outsider_start(ARGUMENTS(SECKILL_SOURCE_DIR "/tests/providers/main.js", method));
    const Response wanted = fake_do(till, "settings", "{'folder':'%s'}", scenario_folder());
    till->shop = shop_start(outsider_options(wanted, settings));
    scenario_check_at_end(check_conduct, till);
    return till;
}

Win till_win(Till *till, Listing sale)
{
    const Person buyer = shop_buyer(till->shop);
    return (Win){ buyer, buy_unpaid(till->shop, buyer, sale) };
}

Request till_pay_request(Till *till, Win win)
{
    return (Request){ .path = text("/api/orders/%s/payments", win.id),
                      .token = win.buyer.token,
                      .body = json("{'method':'%s'}", till->method) };
}

Response till_progress(Till *till, Win win)
{
    return ASSERT_OK(api_get(till->shop, win.buyer, text("/api/orders/%s/payments", win.id)));
}

Win till_check_out(Till *till, Listing sale)
{
    const Win win = till_win(till, sale);
    ASSERT_OK(api_send(till->shop, till_pay_request(till, win)));
    WAIT_UNTIL(response_has(till_progress(till, win), "url"));
    return win;
}

Win till_sell(Till *till, Listing sale)
{
    const Win win = till_check_out(till, sale);
    cr_assert(fake_pay(till, win));
    till_await(till, win, "paid");
    return win;
}

Response till_await(Till *till, Win win, const char *state)
{
    return order_await(till->shop, win.buyer, win.id, state);
}

bool till_is(Till *till, Win win, const char *state)
{
    return response_is(order_read(till->shop, win.buyer, win.id), "state", state);
}

int64_t till_count_events(Till *till, Win win, const char *event)
{
    const Response order = order_read(till->shop, win.buyer, win.id);
    int64_t count = 0;
    for (size_t i = 0; i < response_count(order, "history"); i++)
        count += response_is(order, text("history.%zu.event", i), event);
    return count;
}

Response till_alerts(Till *till)
{
    return ASSERT_OK(api_get(till->shop, shop_merchant(till->shop), "/api/merchant/alerts"));
}

void till_skip_waits(Till *till)
{
    shop_sql(till->shop, "UPDATE outbox SET due_at = 1 WHERE due_at > 1 AND claimed_by IS NULL");
}
