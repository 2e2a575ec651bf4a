/* Signing in and out, passwords, cookies, and the users of another site. */
#include "harness/harness.h"

#define PASSWORD "correct horse"

static Request signing_in(const char *name, const char *password, const char *from)
{
    return (Request){ .path = "/api/sessions",
                      .body = json("{'name':'%s','password':'%s'}", name, password),
                      .from = from };
}

static Response sign_up(Shop *shop, const char *name)
{
    return api_post(shop, ANYONE, "/api/accounts", signing_in(name, PASSWORD, NULL).body);
}

static Person holder_of(Response session)
{
    return (Person){ .token = response_text(ASSERT_OK(session), "token") };
}

static Person sign_in(Shop *shop, const char *name, const char *password)
{
    return holder_of(api_send(shop, signing_in(name, password, NULL)));
}

static const char *cookie_of(Response response, const char *name)
{
    const char *start = strstr(response.head, text("Set-Cookie: %s=", name));
    cr_assert_not_null(start, "%s", response.head);
    return text("%.*s", (int)strcspn(start, ";") - 4, start + 4);
}

static Request changing_password(Person caller, const char *current, const char *wanted)
{
    return (Request){ "PUT", "/api/me/password", caller.token,
                      json("{'current':'%s','password':'%s'}", current, wanted) };
}

/* Enough buys at once to reach every rush process. */
static bool rush_refuses(Shop *shop, Listing sale, Person person)
{
    enum { BUYS = 16 };
    return count_status(api_send_copies(shop, buy_request(person, sale), BUYS), 401) == BUYS;
}

static void assert_ended(Shop *shop, Listing sale, Person person)
{
    ASSERT_PROBLEM(api_get(shop, person, "/api/me"), 401, "unauthenticated");
    WAIT_UNTIL(rush_refuses(shop, sale, person));
}

Scenario(sessions, end_in_every_pool_without_the_worker)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':0");
    const Person admin = shop_admin(shop);
    shop_pause_worker(shop);
    const char *account = text("/api/accounts/%s", response_text(sign_up(shop, "Zoë"), "id"));
    ASSERT_PROBLEM(sign_up(shop, "ZOE\u0308"), 409, "name_taken");
    ASSERT_PROBLEM(sign_up(shop, "Zo\xeb"), 400, "bad_input");
    ASSERT_PROBLEM(api_send(shop, signing_in("\xed\xa0\x80", PASSWORD, NULL)), 400, "bad_input");
    cr_assert_eq(shop_command(shop, PASSWORD, "user", "add", "Zo\xeb", "--role", "buyer").status,
                 1);

    const Person phone = sign_in(shop, "zoë", PASSWORD), laptop = sign_in(shop, "ＺＯË", PASSWORD);
    ASSERT_OK(api_delete(shop, phone, "/api/sessions/current"));
    assert_ended(shop, sale, phone);
    ASSERT_PROBLEM(buy(shop, laptop, sale), 409, "sold_out");

    ASSERT_PROBLEM(api_send(shop, changing_password(laptop, "wrong", "second one")), 403,
                   "forbidden");
    Person zoe = holder_of(api_send(shop, changing_password(laptop, PASSWORD, "second one")));
    assert_ended(shop, sale, laptop);
    ASSERT_PROBLEM(buy(shop, zoe, sale), 409, "sold_out");
    ASSERT_STATUS(api_send(shop, signing_in("zoë", PASSWORD, NULL)), 401);

    ASSERT_OK(api_put(shop, admin, text("%s/password", account), json("{'password':'third one'}")));
    assert_ended(shop, sale, zoe);

    zoe = sign_in(shop, "zoë", "third one");
    ASSERT_OK(api_patch(shop, admin, account, json("{'banned':true}")));
    ASSERT_PROBLEM(api_send(shop, signing_in("zoë", "third one", NULL)), 403, "forbidden");
    ASSERT_OK(api_patch(shop, admin, account, json("{'banned':false}")));
    assert_ended(shop, sale, zoe);

    zoe = sign_in(shop, "zoë", "third one");
    ASSERT_OK(api_patch(shop, admin, account, json("{'role':'merchant'}")));
    assert_ended(shop, sale, zoe);

    zoe = sign_in(shop, "zoë", "third one");
    cr_assert(response_is(api_get(shop, zoe, "/api/me"), "role", "merchant"));
    ASSERT_OK(api_delete(shop, admin, account));
    assert_ended(shop, sale, zoe);
    ASSERT_STATUS(api_send(shop, signing_in("zoë", "third one", NULL)), 401);
    ASSERT_OK(sign_up(shop, "Zoë"));
    shop_resume_worker(shop);
}

Scenario(sessions, a_race_with_a_password_change_leaves_one_live_token)
{
    Shop *shop = shop_start((ShopOptions){ .settings = { "pools.auth=4" }, .rules = NO_LIMITS });
    ASSERT_OK(sign_up(shop, "ann"));
    Request race[10] = { changing_password(sign_in(shop, "ann", PASSWORD), PASSWORD, "first wish"),
                         changing_password(sign_in(shop, "ann", PASSWORD), PASSWORD,
                                           "other wish") };
    for (size_t i = 2; i < COUNT_OF(race); i++)
        race[i] = signing_in("ann", PASSWORD, NULL);

    const Responses replies = api_send_all(shop, race, COUNT_OF(race));
    cr_assert_eq(count_status(replies, 200), 1);
    for (size_t i = 0; i < replies.count; i++) {
        const Response reply = replies.items[i];
        if (response_has(reply, "token"))
            ASSERT_STATUS(api_get(shop, holder_of(reply), "/api/me"),
                          reply.status == 200 ? 200 : 401);
    }
}

static Responses guess(Shop *shop, const char *name, int first_host, size_t hosts, size_t tries)
{
    Request *guesses = ARENA_NEW(scenario_arena(), Request, hosts * tries);
    for (size_t i = 0; i < hosts * tries; i++)
        guesses[i] = signing_in(name, "a guess", text("127.0.1.%d", first_host + (int)(i % hosts)));
    return api_send_all(shop, guesses, hosts * tries);
}

Scenario(sessions, guessing_is_stopped_and_the_owner_still_gets_in)
{
    Shop *shop = shop_start((ShopOptions){ .settings = { "pools.auth=2" }, .rules = NO_LIMITS });
    const char *id = response_text(sign_up(shop, "ann"), "id");
    for (int i = 0; i < 11; i++) /* Right passwords use up nothing. */
        ASSERT_OK(api_send(shop, signing_in("ann", PASSWORD, "127.0.0.2")));

    cr_assert_eq(count_status(guess(shop, "nobody", 1, 1, 12), 429), 2);
    cr_assert_eq(count_status(guess(shop, "ANN", 1, 1, 120), 401), 10);
    Request right = signing_in("ann", PASSWORD, "127.0.1.1");
    const Response refused = ASSERT_PROBLEM(api_send(shop, right), 429, "rate_limited");
    cr_assert_gt(strtol(response_header(refused, "Retry-After"), NULL, 10), 600);
    const Response abroad = ASSERT_OK(api_send(shop, signing_in("ann", PASSWORD, "127.0.0.3")));

    cr_assert_eq(count_status(guess(shop, "ann", 2, 100, 1), 401), 90);
    ASSERT_STATUS(api_send(shop, signing_in("ann", PASSWORD, "127.0.0.4")), 429);
    const Person at_home = sign_in(shop, "ann", PASSWORD);
    const Person at_work = holder_of(api_send(shop, signing_in("ann", PASSWORD, "127.0.0.2")));
    right.headers[0] = "Cookie: device=0123456789abcdef";
    ASSERT_STATUS(api_send(shop, right), 429);
    right.headers[0] = cookie_of(abroad, "device"); /* Even on the guesser's own network. */
    ASSERT_OK(api_send(shop, right));

    for (int i = 0; i < 10; i++)
        ASSERT_STATUS(api_send(shop, changing_password(at_work, "a guess", "stolen one")), 403);
    ASSERT_STATUS(api_send(shop, changing_password(at_work, PASSWORD, "stolen one")), 429);
    ASSERT_OK(api_send(shop, changing_password(at_home, PASSWORD, "second one")));

    ASSERT_OK(api_put(shop, shop_admin(shop), text("/api/accounts/%s/password", id),
                      json("{'password':'third one'}")));
    ASSERT_OK(api_send(shop, signing_in("ann", "third one", "127.0.0.4")));
}

Scenario(sessions, the_cookie_works_only_from_the_shops_own_pages)
{
    Shop *shop =
        shop_start((ShopOptions){ .settings = { "shop.allowed_origins=https://blog.example" } });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':5");
    const char *own = text("Origin: %s", shop->url), *listed = "Origin: https://blog.example";
    ASSERT_OK(sign_up(shop, "ann"));
    Request entry = signing_in("ann", PASSWORD, NULL);
    entry.headers[0] = listed;
    cr_assert_null(response_header(ASSERT_OK(api_send(shop, entry)), "Set-Cookie"));
    entry.headers[0] = own;
    const Response session = ASSERT_OK(api_send(shop, entry));
    ASSERT_CONTAINS(response_header(session, "Set-Cookie"),
                    "Max-Age=2592000; HttpOnly; SameSite=Lax");

    Request changes[] = { buy_request(ANYONE, sale),
                          changing_password(ANYONE, PASSWORD, "second one"),
                          { "DELETE", "/api/sessions/current" } };
    const char *foreign[] = { NULL, "Origin: null", listed, text("%s.evil.example", own) };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        changes[i].headers[0] = cookie_of(session, "session");
        for (size_t k = 0; k < COUNT_OF(foreign); k++) {
            changes[i].headers[1] = foreign[k];
            ASSERT_PROBLEM(api_send(shop, changes[i]), 403, "forbidden");
        }
        changes[i].headers[1] = own;
    }
    ASSERT_STATUS(api_send(shop, changes[0]), 202);

    Request claim = buy_request(holder_of(session), sale);
    claim.headers[0] = listed;
    const Response claimed = ASSERT_STATUS(api_send(shop, claim), 202);
    cr_assert_str_eq(response_header(claimed, "Access-Control-Allow-Origin"),
                     "https://blog.example");
    cr_assert_null(response_header(claimed, "Access-Control-Allow-Credentials"));
    claim.headers[0] = "Origin: https://evil.example";
    cr_assert_null(response_header(api_send(shop, claim), "Access-Control-Allow-Origin"));

    ASSERT_CONTAINS(response_header(ASSERT_OK(api_send(shop, changes[2])), "Set-Cookie"),
                    "session=; Path=/api; Max-Age=0");
}

static Response exchange(Shop *shop, Person site, const char *subject)
{
    return api_post(shop, site, "/api/sessions/external", json("{'subject':'%s'}", subject));
}

static const char *id_of(Shop *shop, Response session)
{
    return response_text(api_get(shop, holder_of(session), "/api/me"), "id");
}

Scenario(sessions, another_site_signs_its_users_in_with_a_key)
{
    Shop *shop = shop_start((ShopOptions){ .settings = { "shop.sign_up=false" } });
    const Person admin = shop_admin(shop);
    ASSERT_PROBLEM(sign_up(shop, "ann"), 403, "forbidden");
    const Response key =
        ASSERT_OK(api_post(shop, admin, "/api/admin/keys", json("{'name':'Blog'}")));
    const Person site = { .token = response_text(key, "key") };
    const Response keys = api_get(shop, admin, "/api/admin/keys");
    cr_assert(response_is(keys, "items.0.name", "Blog") && !strstr(keys.body, site.token));
    const Rows stored = shop_sql(shop, "SELECT hash FROM api_keys");
    cr_assert_null(strstr(site.token, row_text(rows_first(&stored), "hash")));

    ASSERT_STATUS(exchange(shop, ANYONE, "7"), 401);
    ASSERT_STATUS(exchange(shop, admin, "7"), 403);
    ASSERT_STATUS(api_get(shop, site, "/api/me"), 401);
    ASSERT_STATUS(exchange(shop, site, " "), 400);
    ASSERT_OK(exchange(shop, site, repeated("长", 200)));

    const Response session = exchange(shop, site, admin.name);
    const char *id = id_of(shop, session), *token = holder_of(session).token;
    cr_assert_str_neq(id, admin.id);
    cr_assert_str_eq(id_of(shop, exchange(shop, site, admin.name)), id);
    cr_assert_str_neq(id_of(shop, exchange(shop, site, "aB")),
                      id_of(shop, exchange(shop, site, "Ab")));
    cr_assert_eq(shop_command(shop, PASSWORD, "user", "add", "ab", "--role", "buyer").status, 0);
    cr_assert(response_is(session, "sign_in_url", text("%s/sign-in#token=%s", shop->url, token)));
    const Response adopted = api_put(shop, holder_of(session), "/api/sessions/current", NULL);
    cr_assert_str_eq(cookie_of(adopted, "session"), text("Cookie: session=%s", token));

    const char *account = text("/api/accounts/%s", id);
    ASSERT_STATUS(api_patch(shop, admin, account, json("{'role':'admin'}")), 409);
    ASSERT_STATUS(
        api_put(shop, admin, text("%s/password", account), json("{'password':'12345678'}")), 409);
    ASSERT_OK(api_patch(shop, admin, account, json("{'banned':true}")));
    ASSERT_PROBLEM(exchange(shop, site, admin.name), 403, "forbidden");
    ASSERT_OK(api_delete(shop, admin, text("/api/admin/keys/%s", response_text(key, "id"))));
    ASSERT_STATUS(exchange(shop, site, "7"), 401);
}
