#include "harness/harness.h"
#include "harness/receiver.h"

#include "shop/link.h"
#include "store/accounts.h"

#define PASSWORD "the first password"

static Response sign_in(Shop *shop, const char *name, const char *password)
{
    return api_post(shop, ANYONE, "/api/sessions",
                    json("{'name':'%s','password':'%s'}", name, password));
}

static Person sign_up(Shop *shop, const char *name)
{
    const Response made = ASSERT_OK(api_post(
        shop, ANYONE, "/api/accounts", json("{'name':'%s','password':'" PASSWORD "'}", name)));
    return (Person){ response_text(made, "id"), name,
                     response_text(sign_in(shop, name, PASSWORD), "token") };
}

static Response give(Shop *shop, Person person, const char *address)
{
    return api_put(shop, person, "/api/me/email",
                   json("{'address':'%s','password':'" PASSWORD "'}", address));
}

/* All that has been sent there, once nothing more is on its way. */
static Response inbox(Receiver *server, const char *address)
{
    receiver_wait_for_all(server);
    return receiver_report(server, "{'to':'%s'}", address);
}

static size_t count_mails(Receiver *server, const char *address)
{
    return response_count(inbox(server, address), "mails");
}

static const char *newest(Receiver *server, const char *address, const char *part)
{
    const Response found = inbox(server, address);
    return response_text(found, text("mails.%zu.%s", response_count(found, "mails") - 1, part));
}

static const char *newest_link(Receiver *server, const char *address)
{
    return strchr(newest(server, address, "link"), '=') + 1;
}

static Response confirm(Shop *shop, Person caller, const char *link)
{
    return api_post(shop, caller, "/api/email/confirmations", json("{'token':'%s'}", link));
}

static void give_and_confirm(Receiver *server, Person *person, const char *address)
{
    ASSERT_OK(give(server->shop, *person, address));
    person->token = response_text(
        ASSERT_OK(confirm(server->shop, *person, newest_link(server, address))), "token");
}

static Response ask_reset(Shop *shop, const char *address)
{
    return api_post(shop, ANYONE, "/api/email/resets", json("{'address':'%s'}", address));
}

static Response reset(Shop *shop, const char *link, const char *password)
{
    return api_put(shop, ANYONE, "/api/email/password",
                   json("{'token':'%s','password':'%s'}", link, password));
}

Scenario(mail, a_buyer_hears_of_winning_shipping_and_refunds_in_their_language)
{
    Receiver *server = receiver_open("mail", "starttls", "shop.public_url=https://shop.test/");
    Shop *shop = server->shop;
    const char *address = "mei@buyer.test", *shop_name = repeated("限时抢购 ", 15);
    ASSERT_OK(api_patch(shop, shop_admin(shop), "/api/shop", json("{'name':'%s<x>'}", shop_name)));
    Person buyer = shop_funded_buyer(shop, 5000);
    const Person merchant = shop_merchant(shop);
    const Listing sale = shop_open_sale(shop, "'price':1905,'stock':5");

    ASSERT_OK(give(shop, buyer, " Ｍei＠Buyer.test"));
    buy_unpaid(shop, buyer, sale);
    cr_assert_eq(count_mails(server, address), 1, "an unconfirmed address gets nothing else");
    cr_assert_str_eq(newest(server, address, "subject"), "Confirm your address");
    ASSERT_OK(confirm(shop, ANYONE, newest_link(server, address)));

    const char *order = buy_unpaid(shop, buyer, sale);
    const char *pay_by = response_text(order_read(shop, buyer, order), "pay_by");
    ASSERT_CONTAINS(newest(server, address, "text"),
                    text("pay USD 19.05 by %.10s %.5s (UTC+00:00)", pay_by, pay_by + 11));
    cr_assert_str_eq(newest(server, address, "link"), text("https://shop.test/order?id=%s", order));

    ASSERT_OK(api_patch(shop, buyer, "/api/me/email", json("{'language':'zh'}")));
    ASSERT_OK(order_pay(shop, buyer, order));
    ASSERT_OK(order_post(shop, merchant, order, "shipment",
                         json("{'carrier':'Bcc: x@other.test {link}','tracking':'.'}")));
    const Response mails = inbox(server, address);
    cr_assert_str_eq(response_text(mails, "mails.2.subject"), "你的订单已发货");
    ASSERT_CONTAINS(response_text(mails, "mails.2.text"), "Bcc: x@other.test {link}\n运单号：.\n");
    cr_assert_str_eq(response_text(mails, "mails.2.from"),
                     text("%s<x> <shop@shop.test>", shop_name));
    cr_assert_str_eq(response_text(mails, "mails.2.header_names"),
                     "date from to subject message-id auto-submitted mime-version content-type "
                     "content-transfer-encoding");
    cr_assert_leq(response_int(mails, "mails.2.longest_line"), 76);
    cr_assert(response_bool(mails, "mails.2.secure"));

    ASSERT_OK(order_post(shop, merchant, order, "refund", json("{'amount':5}")));
    ASSERT_CONTAINS(newest(server, address, "text"), "USD 19.05 中的 USD 0.05");
    ASSERT_OK(order_post(shop, merchant, order, "refund", NULL));
    ASSERT_CONTAINS(newest(server, address, "text"), "已退款，共 USD 19.05");
    ASSERT_OK(buy(shop, buyer, shop_open_sale(shop, "'price':0,'stock':1")));
    WAIT_UNTIL(count_mails(server, address) == 6);
    ASSERT_CONTAINS(newest(server, address, "text"), "无需再付款");

    ASSERT_OK(api_delete(shop, shop_admin(shop), text("/api/accounts/%s", buyer.id)));
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(email) + COUNT(email_key) FROM accounts"), 0);
    ASSERT_AUDIT(shop);
}

Scenario(mail, a_refusal_is_tried_again_unless_it_is_final_or_the_mail_is_stale)
{
    Receiver *server = receiver_open("mail", "smtps", NULL);
    Shop *shop = server->shop;
    Person buyer = shop_buyer(shop);
    const char *address = "ann@buyer.test";
    give_and_confirm(server, &buyer, address);

    receiver_set(server, "{'refusal':451}");
    const char *kept = buy_unpaid(shop, buyer, shop_open_sale(shop, "'price':1,'stock':1"));
    const Response brief =
        ASSERT_OK(buy(shop, buyer, shop_open_sale(shop, "'price':1,'stock':1,'pay_within_s':1")));
    order_await(shop, buyer, response_text(brief, "id"), "expired");
    WAIT_UNTIL(response_int(receiver_report(server, "{}"), "refused") > 0);
    WAIT_UNTIL(shop_sql_int(shop, "SELECT COUNT(*) FROM outbox") == 1); /* The stale one is gone. */
    receiver_set(server, "{'refusal':0}");
    cr_assert_eq(count_mails(server, address), 2);
    ASSERT_CONTAINS(newest(server, address, "text"), kept);

    receiver_set(server, "{'refusal':550}");
    ASSERT_OK(give(shop, buyer, "typo@buyer.test"));
    WAIT_UNTIL(
        strstr(api_get(shop, shop_admin(shop), "/api/merchant/alerts").body, "answered 550"));
    cr_assert_null(strstr(shop_log(shop, "worker"), "secret_of_the_mail_server"));
}

Scenario(mail, neither_password_nor_mail_goes_without_verified_tls)
{
    static const char *const cases[][3] = {
        { "plain", NULL, "SSL level" },
        { "other_name", NULL, "certificate" },
        { "smtps", "mail.ca_file=", "certificate" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Receiver *server = receiver_open("mail", cases[i][0], cases[i][1]);
        ASSERT_OK(give(server->shop, shop_buyer(server->shop), "ann@buyer.test"));
        Rows failed;
        WAIT_UNTIL(
            (failed = shop_sql(server->shop, "SELECT problem FROM outbox WHERE failures > 0"))
                .count);
        ASSERT_CONTAINS(row_text(rows_first(&failed), "problem"), cases[i][2]);
        cr_assert_eq(response_int(receiver_report(server, "{}"), "sign_ins"), 0);
        shop_stop(server->shop);
    }
}

static const char *expired_reset_link(Shop *shop, const char *name)
{
    Store *store = shop_store(shop);
    Account account;
    ASSERT_DONE(account_load_by_name(store, name, &account));
    return link_issue(scenario_arena(), &store->secret, LINK_RESET, &account, clock_now_ms());
}

Scenario(mail, a_reset_works_once_ends_all_sessions_and_tells_nothing)
{
    Receiver *server = receiver_open("mail", "starttls", NULL);
    Shop *shop = server->shop;
    Person ann = sign_up(shop, "ann");
    const char *address = "ann@buyer.test";
    ASSERT_PROBLEM(api_put(shop, ann, "/api/me/email",
                           json("{'address':'%s','password':'a borrowed session'}", address)),
                   403, "forbidden");
    ASSERT_PROBLEM(give(shop, ann, "ann@buyer.test>\\r\\nRCPT TO:<x@other.test"), 400, "bad_input");
    give_and_confirm(server, &ann, address);
    const char *confirmation = newest_link(server, address);
    ASSERT_PROBLEM(confirm(shop, ann, confirmation), 404, "not_found");
    ASSERT_PROBLEM(reset(shop, confirmation, "another password"), 404, "not_found");
    ASSERT_OK(give(shop, ann, "pending@buyer.test"));
    const char *pending = newest_link(server, "pending@buyer.test");

    for (int i = 0; i < 4; i++) {
        const Response known = ask_reset(shop, i ? text("ann+%d@buyer.test", i) : address),
                       unknown = ask_reset(shop, "pending@buyer.test");
        cr_assert_eq(known.status, i < 3 ? 204 : 429);
        cr_assert_eq(unknown.status, known.status);
        cr_assert_str_eq(unknown.body, known.body);
    }
    cr_assert_eq(count_mails(server, address), 4);
    cr_assert_eq(count_mails(server, ""), 5);

    const char *link = newest_link(server, address);
    ASSERT_PROBLEM(reset(shop, expired_reset_link(shop, "ann"), "a password"), 404, "not_found");
    ASSERT_PROBLEM(reset(shop, link, "short"), 400, "bad_input");
    const Person again = { .token = response_text(
                               ASSERT_OK(reset(shop, link, "the second password")), "token") };
    ASSERT_PROBLEM(reset(shop, link, "the third password"), 404, "not_found");
    ASSERT_PROBLEM(confirm(shop, ANYONE, pending), 404, "not_found");
    ASSERT_STATUS(api_get(shop, ann, "/api/me"), 401);
    const Listing sale = shop_open_sale(shop, "'price':1,'stock':1");
    WAIT_UNTIL(buy(shop, ann, sale).status == 401);
    cr_assert_str_eq(response_text(api_get(shop, again, "/api/me"), "email"), address);
    ASSERT_STATUS(sign_in(shop, "ann", PASSWORD), 401);
    ASSERT_OK(sign_in(shop, "ann", "the second password"));
}

Scenario(mail, nobody_can_flood_a_mailbox_or_share_one)
{
    Receiver *server = receiver_open("mail", "starttls", NULL);
    Shop *shop = server->shop;
    Person owner = shop_buyer(shop);
    give_and_confirm(server, &owner, "ann@buyer.test");
    ASSERT_OK(give(shop, shop_buyer(shop), "ann+1@buyer.test"));
    ASSERT_PROBLEM(confirm(shop, ANYONE, newest_link(server, "ann+1@buyer.test")), 409,
                   "name_taken");
    ASSERT_OK(give(shop, shop_buyer(shop), "ANN+2@buyer.test"));
    const Response fourth = give(shop, shop_buyer(shop), "ann+3@buyer.test");
    cr_assert(response_header(ASSERT_PROBLEM(fourth, 429, "rate_limited"), "Retry-After"));

    const Person sprayer = shop_buyer(shop);
    for (int i = 0; i <= 10; i++)
        ASSERT_STATUS(give(shop, sprayer, text("victim%d@buyer.test", i)), i < 10 ? 204 : 429);
}

Scenario(mail, a_sale_can_require_a_confirmed_address)
{
    Receiver *server = receiver_open("mail", "starttls", NULL);
    Shop *shop = server->shop;
    const Listing sale = shop_open_sale(shop, "'price':1,'stock':1000,'email_required':true");
    const Listing draw = shop_open_sale(
        shop, "'price':1,'stock':1,'email_required':true,'mode':'draw','opens_at':'%s'",
        time_in(HOUR_MS));
    const char *line = text("%s/line", draw.path);
    cr_assert(response_bool(api_get(shop, ANYONE, sale.path), "email_required"));
    Person buyer = shop_buyer(shop);
    const Person other_device = buyer;
    cr_assert(
        response_is(ASSERT_PROBLEM(buy(shop, buyer, sale), 403, "forbidden"), "gate", "email"));
    ASSERT_PROBLEM(api_post(shop, buyer, line, json("{'quantity':1}")), 403, "forbidden");

    give_and_confirm(server, &buyer, "ann@buyer.test");
    ASSERT_OK(buy(shop, buyer, sale));
    ASSERT_OK(api_post(shop, buyer, line, json("{'quantity':1}")));
    ASSERT_STATUS(buy(shop, other_device, sale), 403);
    const Person renewed = { .token =
                                 response_text(api_get(shop, other_device, "/api/me"), "token") };
    ASSERT_OK(buy(shop, renewed, sale));

    const Response removed = ASSERT_OK(api_delete(shop, buyer, "/api/me/email"));
    WAIT_UNTIL(buy(shop, renewed, sale).status == 401);
    ASSERT_STATUS(buy(shop, (Person){ .token = response_text(removed, "token") }, sale), 403);
    ASSERT_AUDIT(shop);
}

Scenario(mail, without_settings_nothing_is_offered_or_queued)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Person buyer = shop_funded_buyer(shop, 1);
    cr_assert_not(response_bool(api_get(shop, ANYONE, "/api/shop"), "mail"));
    ASSERT_PROBLEM(give(shop, buyer, "ann@buyer.test"), 409, "wrong_state");
    ASSERT_PROBLEM(ask_reset(shop, "ann@buyer.test"), 409, "wrong_state");

    const Listing sale = shop_open_sale(shop, "'price':1,'stock':1");
    ASSERT_PROBLEM(api_post(shop, shop_merchant(shop),
                            text("/api/products/%s/sales", sale.product_id),
                            json("{'price':1,'stock':1,'email_required':true}")),
                   400, "bad_input");
    shop_sql(shop, "UPDATE accounts SET email = 'ann@buyer.test' WHERE id = %s", buyer.id);
    ASSERT_OK(order_ship(shop, buy_paid(shop, buyer, sale)));
    cr_assert_eq(shop_sql_int(shop, "SELECT COUNT(*) FROM outbox"), 0);
}
