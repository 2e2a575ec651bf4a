/* Draws: entering, the shuffle, and the record by which anybody checks it. */
#include "harness/harness.h"
#include "harness/line.h"

static Listing open_draw(Shop *shop, const char *terms)
{
    return shop_open_sale(shop, "'price':100,'mode':'draw','opens_at':'%s',%s", time_in(HOUR_MS),
                          terms);
}

static Response record_of(Shop *shop, Listing sale)
{
    return api_get(shop, ANYONE, text("%s/draw", sale.path));
}

static Response record_await(Shop *shop, Listing sale, const char *state)
{
    Response record;
    WAIT_UNTIL(response_is(record = record_of(shop, sale), "state", state));
    return record;
}

static Outcome verify(const char *record)
{
    return program_run((Launch){
        ARGUMENTS(program_path("seckill"), "verify-draw", scenario_file("draw.json", record)) });
}

static const char *option_body(Listing sale, size_t option)
{
    return json("{'quantity':1,'option':'%s'}", listing_option(sale, (int)option));
}

/* Each entrant's place is that of the ticket in the record, among those of the same option. */
static void assert_places_follow(Shop *shop, Listing sale, Response record, const Person *people,
                                 Responses entries, const int64_t *stocks)
{
    int64_t places[2] = { 0 };
    for (size_t position = 0; position < entries.count; position++) {
        const char *ticket = response_text(record, text("order.%zu", position));
        size_t who = 0;
        while (!response_is(entries.items[who], "ticket", ticket))
            cr_assert_lt(++who, entries.count);
        const int64_t place = ++places[who % 2];
        const Response told =
            place_await(shop, people[who], sale, place <= stocks[who % 2] ? "won" : "waiting");
        cr_assert_eq(response_int(told, "place"), place);
    }
}

Scenario(draw, units_go_down_the_published_order)
{
    enum { PEOPLE = 450, REFRESHES = 1000 };
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = open_draw(
        shop, json("'per_buyer':1,'options':[{'label':'S','stock':5},{'label':'M','stock':210}]"));
    const Person *people = shop_buyers(shop, PEOPLE), late = shop_buyer(shop),
                 quitter = shop_buyer(shop);
    const Response before = ASSERT_OK(record_of(shop, sale));
    const char *commitment = response_text(api_get(shop, ANYONE, sale.path), "draw.commitment");
    cr_assert(!response_has(before, "secret") && !response_has(before, "tickets"));
    cr_assert_eq(verify(before.body).status, 1);

    Request requests[PEOPLE + REFRESHES];
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        const size_t who = i < PEOPLE ? i : 0;
        requests[i] = enter_request(people[who], sale);
        requests[i].body = option_body(sale, who % 2 + 1);
    }
    const Responses entries = api_send_all(shop, requests, COUNT_OF(requests));
    cr_assert_eq(count_status(entries, 202), COUNT_OF(requests));
    cr_assert_str_eq(entries.items[PEOPLE].body, entries.items[0].body);
    ASSERT_OK(leave_line(shop, people[0], sale));
    ASSERT_STATUS(api_send(shop, requests[0]), 202);
    ASSERT_OK(api_post(shop, quitter, requests[0].path, option_body(sale, 1)));
    ASSERT_OK(leave_line(shop, quitter, sale));
    ASSERT_PROBLEM(api_post(shop, late, sale.orders_path, option_body(sale, 1)), 409,
                   "wrong_state");
    cr_assert(!response_has(place_await(shop, people[0], sale, "entered"), "place"));

    /* The worker is away at the opening: it is the clock that ends the entries. */
    shop_pause_worker(shop);
    ASSERT_OK(reschedule(shop, sale, "'opens_in_s':0"));
    ASSERT_OK(api_post(shop, late, requests[0].path, option_body(sale, 1)));
    shop_resume_worker(shop);

    const Response record = record_await(shop, sale, "drawn");
    cr_assert_eq(response_count(record, "tickets"), PEOPLE);
    cr_assert_str_eq(response_text(record, "commitment"), commitment);
    assert_places_follow(shop, sale, record, people, (Responses){ entries.items, PEOPLE },
                         (int64_t[]){ 5, 210 });
    cr_assert_eq(response_int(place_read(shop, late, sale), "place"), PEOPLE / 2 + 1);
    ASSERT_PROBLEM(reschedule(shop, sale, "'opens_in_s':60"), 409, "wrong_state");
    cr_assert_eq(shop_count_orders(shop, sale, "unpaid"), 215);
    ASSERT_AUDIT(shop);

    ASSERT_CONTAINS(verify(record.body).out, "all 450 tickets");
    char *changed = (char *)text("%s", record.body),
         *digit = strstr(changed, response_text(record, "tickets.7"));
    *digit = *digit == '0' ? '1' : '0';
    cr_assert_eq(verify(changed).status, 1);
}

Scenario(draw, the_shuffle_waits_for_the_public_value)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale =
        open_draw(shop, json("'stock':9,'public_source':'Tonight’s lottery numbers'"));
    const Person *people = shop_buyers(shop, 4), merchant = shop_merchant(shop);
    const char *path = text("%s/draw", sale.path), *value = json("{'public_value':'3 14 15'}");
    const char *sales = text("/api/products/%s/sales", sale.product_id);
    ASSERT_PROBLEM(api_post(shop, merchant, sales, json("{'price':1,'stock':1,'mode':'draw'}")),
                   400, "bad_input");
    ASSERT_PROBLEM(
        api_post(shop, merchant, sales, json("{'price':1,'stock':1,'public_source':'x'}")), 400,
        "bad_input");
    enter_all(shop, people, 3, sale);
    ASSERT_PROBLEM(api_post(shop, merchant, path, value), 409, "wrong_state");
    ASSERT_OK(restock(shop, sale, -4));
    ASSERT_OK(reschedule(shop, sale, "'opens_at':'%s'", time_in(-HOUR_MS)));

    const Response listed = record_await(shop, sale, "listed");
    cr_assert_eq(response_count(listed, "tickets"), 3);
    cr_assert(!response_has(listed, "secret") && !response_has(listed, "order"));
    ASSERT_OK(leave_line(shop, people[0], sale));
    cr_assert_eq(shop_count_orders(shop, sale, NULL), 0);
    ASSERT_PROBLEM(api_post(shop, shop_person(shop, ROLE_MERCHANT), path, value), 404, "not_found");
    ASSERT_OK(api_post(shop, merchant, path, value));
    ASSERT_PROBLEM(api_post(shop, merchant, path, json("{'public_value':'9'}")), 409,
                   "wrong_state");

    const Response drawn = record_await(shop, sale, "drawn");
    cr_assert_str_eq(response_text(drawn, "tickets_hash"), response_text(listed, "tickets_hash"));
    ASSERT_CONTAINS(verify(drawn.body).out, "public value: 3 14 15");

    /* Units that are left go to later arrivals, and a winner has had their one turn. */
    order_cancel(shop, people[1], order_won(shop, people[1], sale));
    ASSERT_STATUS(enter(shop, people[1], sale), 202);
    ASSERT_STATUS(enter(shop, people[3], sale), 202);
    order_won(shop, people[3], sale);
    WAIT_UNTIL(listing_available(shop, sale) == 3);
    cr_assert_eq(shop_count_orders(shop, sale, NULL), 3);
    ASSERT_AUDIT(shop);
}

Scenario(draw, crashes_and_an_empty_redis_leave_everybody_entered_once)
{
    enum { PEOPLE = 1200, STOCK = 600 };
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = open_draw(shop, json("'stock':%d,'per_buyer':1", STOCK));
    const Person *people = shop_buyers(shop, PEOPLE), lost = shop_buyer(shop);
    shop_crash_at(shop, "after-commit");
    enter_all(shop, people, PEOPLE, sale);
    shop_kill_all(shop);
    shop_run(shop);
    shop_wait_until_drained(shop);

    /* Redis forgets an entry that SQL has not seen, and the mark that ends the entries. */
    shop_pause_worker(shop);
    ASSERT_STATUS(enter(shop, lost, sale), 202);
    ASSERT_OK(reschedule(shop, sale, "'opens_in_s':0"));
    ASSERT_STATUS(enter(shop, people[0], sale), 202);
    shop_empty_redis(shop);
    shop_crash_at(shop, "ranking");
    shop_resume_worker(shop);
    const Response record = record_await(shop, sale, "drawn");
    cr_assert(shop_has_crashed_at(shop, "ranking"));
    cr_assert_eq(response_count(record, "order"), PEOPLE);
    cr_assert_eq(verify(record.body).status, 0);
    WAIT_UNTIL(place_read(shop, lost, sale).status == 404);

    shop_empty_redis(shop);
    for (size_t i = 0; i < PEOPLE; i++)
        ASSERT_STATUS(enter_patiently(shop, people[i], sale), 202);
    WAIT_UNTIL(shop_count_orders(shop, sale, "unpaid") == STOCK);
    shop_wait_until_drained(shop);
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(*) FROM entrants"), PEOPLE);
    cr_assert_str_eq(record_of(shop, sale).body, record.body);
    ASSERT_AUDIT(shop);
}
