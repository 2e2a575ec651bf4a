/* The commands beside `run`. */
#include "harness/harness.h"

Scenario(commands, user_add_makes_an_account_that_can_sign_in)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Outcome added =
        shop_command(shop, "open sesame\r\n", "user", "add", "Zoë", "--role", "merchant");
    cr_assert_eq(added.status, 0, "%s", added.err);

    const Response session =
        api_post(shop, ANYONE, "/api/sessions", json("{'name':'Zoë','password':'open sesame'}"));
    const Person merchant = { .token = response_text(ASSERT_OK(session), "token") };
    ASSERT_OK(api_post(shop, merchant, "/api/products", json("{'name':'Lamp'}")));

    const Outcome twice =
        shop_command(shop, "open sesame", "user", "add", "ZOË", "--role", "admin");
    const Outcome weak = shop_command(shop, "short", "user", "add", "bo", "--role", "buyer");
    cr_assert(twice.status == 1 && weak.status == 1);
    ASSERT_CONTAINS(twice.err, "taken");
    ASSERT_CONTAINS(weak.err, "password");
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(*) FROM accounts"), 1);
}

Scenario(commands, buyers_prints_one_working_token_a_line)
{
    enum { BUYERS = 20001 }; /* More than one batch. */
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':5,'per_buyer':1");

    size_t count = 0;
    for (Str lines = str_of(shop_command(shop, NULL, "buyers", text("%d", BUYERS)).out);
         lines.len;) {
        const Str token = str_cut(&lines, '\n');
        if (count++ % (BUYERS / 2) == 0)
            buy_unpaid(shop, (Person){ .token = text("%.*s", (int)token.len, token.ptr) }, sale);
    }
    cr_assert_eq(count, BUYERS);
    cr_assert_eq(shop_count_orders(shop, sale, "unpaid"), 3);
}

Scenario(commands, wrong_usage_is_status_2_and_a_missing_shop_is_status_1)
{
    const struct {
        const char *const *words;
        int status;
        const char *said;
    } cases[] = {
        { ARGUMENTS("sell"), 2, "no command" },
        { ARGUMENTS("audit", "--deep"), 2, "--deep" },
        { ARGUMENTS("audit", "now"), 2, "now" },
        { ARGUMENTS("buyers"), 2, "N is missing" },
        { ARGUMENTS("buyers", "many"), 2, "whole number" },
        { ARGUMENTS("user", "add", "ann", "--role", "king"), 2, "--role" },
        { ARGUMENTS("run", "--port", "70000"), 2, "nginx.port" },
        { ARGUMENTS("audit"), 1, "no shop" },
    };
    Shop *shop = shop_new((ShopOptions){ 0 });
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Outcome outcome = shop_command_from(shop, NULL, cases[i].words);
        cr_assert_eq(outcome.status, cases[i].status, "%s", outcome.err);
        ASSERT_CONTAINS(outcome.err, cases[i].said);
    }

    const Outcome help = shop_command(shop, NULL, "run", "--help");
    cr_assert_eq(help.status, 0);
    ASSERT_CONTAINS(help.out, "--set KEY=VALUE");
}
