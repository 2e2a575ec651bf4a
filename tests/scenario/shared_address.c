/* By default, people who share an address all get in, and only a noisy one is limited. */
#include "harness/harness.h"

#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#define PAGES SECKILL_SOURCE_DIR "/html"

enum { PEOPLE = 200, FLOOD_SIZE = 1000 };

static Shop *shop_with_defaults(void)
{
    return shop_start((ShopOptions){ .settings = { "nginx.requests_per_second=1000" } });
}

static void add_copies(Buffer *requests, Request request, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *BUFFER_PUSH(requests, Request) = request;
}

static Responses send_all(Shop *shop, const Buffer *requests)
{
    return api_send_all(shop, BUFFER_ITEMS(requests, Request), BUFFER_COUNT(requests, Request));
}

static bool flood_is_cut_off(Shop *shop, Request request)
{
    return count_code(api_send_copies(shop, request, FLOOD_SIZE), "rate_limited") > 0;
}

/* Adds a file's address once. `reference` is absolute, or relative to the file `from`. */
static void add_file(Buffer *paths, const char *from, const char *reference)
{
    const char *folder = *reference == '/' ? "" : dirname((char *)text("%s", from));
    char root[PATH_MAX], file[PATH_MAX];
    cr_assert(realpath(PAGES, root) && realpath(text(PAGES "%s/%s", folder, reference), file));
    for (size_t i = 0; i < BUFFER_COUNT(paths, const char *); i++) {
        if (strcmp(BUFFER_ITEMS(paths, const char *)[i], file + strlen(root)) == 0)
            return;
    }
    *BUFFER_PUSH(paths, const char *) = text("%s", file + strlen(root));
}

/* The sale page, with every style sheet and module that it brings in, however deep. */
static Buffer files_of_sale_page(void)
{
    static const char *const markers[] = { "\"stylesheet\" href=\"", "\"module\" src=\"",
                                           "} from \"" };
    Buffer paths = { .arena = scenario_arena() };
    add_file(&paths, "", "/sale.html");
    for (size_t i = 0; i < BUFFER_COUNT(&paths, const char *); i++) {
        const char *path = BUFFER_ITEMS(&paths, const char *)[i];
        const char *source = file_text(text(PAGES "%s", path));
        for (size_t m = 0; m < COUNT_OF(markers); m++) {
            for (const char *at = source; (at = strstr(at, markers[m]));) {
                at += strlen(markers[m]);
                add_file(&paths, path, text("%.*s", (int)strcspn(at, "\""), at));
            }
        }
    }
    return paths;
}

/* What browsers with empty caches ask for. */
static Buffer page_loads(const Person *people, Listing sale)
{
    Buffer paths = files_of_sale_page(), requests = { .arena = scenario_arena() };
    cr_assert_gt(BUFFER_COUNT(&paths, const char *), 10);
    const char *const fetched[] = {
        "/icon.svg",
        "/text/en/common.json",
        "/text/en/sale.json",
        "/text/en/line.json",
        "/parts/header.html",
        "/parts/footer.html",
        "/api/shop",
        text("/api/products/%s", sale.product_id),
        "/api/time",
        "/api/time",
        "/api/time",
        sale.path,
        sale.path,
    };
    buffer_add(&paths, (Str){ (const char *)fetched, sizeof fetched });
    for (size_t i = 0; i < BUFFER_COUNT(&paths, const char *); i++)
        add_copies(&requests, (Request){ .path = BUFFER_ITEMS(&paths, const char *)[i] }, PEOPLE);
    for (size_t i = 0; i < PEOPLE; i++)
        add_copies(&requests, (Request){ .path = "/api/me", .token = people[i].token }, 1);
    return requests;
}

Scenario(shared_address, two_hundred_accounts_load_the_page_and_buy_beside_a_flooding_one)
{
    Shop *shop = shop_with_defaults();
    const Person *people = shop_buyers(shop, PEOPLE);
    const int64_t opens_at_ms = clock_now_ms() + SECOND_MS;
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1000,'opens_at':'%s'",
                                        clock_format(opens_at_ms).text);
    const Buffer loads = page_loads(people, sale);
    cr_assert_eq(count_status(send_all(shop, &loads), 200), BUFFER_COUNT(&loads, Request));

    /* Each honest buy stands between two of the script's. */
    const Request noisy = buy_request(shop_buyer(shop), sale);
    Buffer buys = { .arena = scenario_arena() };
    for (size_t i = 0; i < PEOPLE; i++) {
        add_copies(&buys, noisy, 1);
        add_copies(&buys, buy_request(people[i], sale), 1);
    }
    WAIT_UNTIL(clock_now_ms() >= opens_at_ms);
    const int64_t began_ms = clock_steady_ms();
    const Responses replies = send_all(shop, &buys);
    const int64_t windows = (clock_steady_ms() - began_ms) / SECOND_MS + 1;
    for (size_t i = 0; i < PEOPLE; i++)
        ASSERT_STATUS(replies.items[2 * i + 1], 202);
    cr_assert_geq((int64_t)count_code(replies, "rate_limited"), PEOPLE - 5 * windows);
    ASSERT_AUDIT(shop);
}

/* Down one connection without waiting, because on a busy machine libcurl cannot pass the limit. */
static bool piped_flood_is_cut_off(Shop *shop, const char *path)
{
    const char *head = text("GET %s HTTP/1.1\r\nHost: shop\r\n", path);
    const char *flood = repeated(text("%s\r\n", head), FLOOD_SIZE);
    const int peer = api_connect(shop, str_of(text("%s%sConnection: close\r\n\r\n", flood, head)));
    Buffer replies = { .arena = scenario_arena() };
    char piece[1 << 16];
    for (ssize_t size; (size = read(peer, piece, sizeof piece)) > 0;)
        buffer_add(&replies, (Str){ piece, (size_t)size });
    close(peer);
    return strstr(buffer_str(&replies).ptr, "rate_limited");
}

Scenario(shared_address, a_flooding_address_is_cut_off_and_no_other)
{
    Shop *shop = shop_with_defaults();
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':%d", PEOPLE);
    Request *buys = buy_requests(shop_buyers(shop, PEOPLE), PEOPLE, sale);
    for (size_t i = 0; i < PEOPLE; i++)
        buys[i].from = "127.0.0.2";

    for (const int64_t began_ms = clock_steady_ms(); !piped_flood_is_cut_off(shop, sale.path);)
        cr_assert_lt(clock_steady_ms() - began_ms, MINUTE_MS, "the flood was never cut off");
    cr_assert_eq(count_status(api_send_all(shop, buys, PEOPLE), 202), PEOPLE);
}

/* The bodies are empty, which is counted like any other and spares 400 password hashes. */
Scenario(shared_address, two_hundred_people_may_sign_up_and_in_but_a_flood_may_not)
{
    Shop *shop = shop_with_defaults();
    Request sign_in = { .path = "/api/sessions", .body = "{}", .from = "127.0.0.2" };
    WAIT_UNTIL(flood_is_cut_off(shop, sign_in));

    Buffer office = { .arena = scenario_arena() };
    sign_in.from = NULL;
    add_copies(&office, (Request){ .path = "/api/accounts", .body = "{}" }, PEOPLE);
    add_copies(&office, sign_in, PEOPLE);
    cr_assert_eq(count_code(send_all(shop, &office), "bad_input"), 2 * PEOPLE);
}
