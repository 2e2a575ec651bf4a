/* Tests over the whole route table, so that a new route is covered from the day it is added. */
#include "harness/harness.h"

#include "base/buffer.h"

typedef struct {
    const char *method, *pattern, *access;
} RouteRow;

typedef struct {
    const RouteRow *rows;
    size_t count;
} Table;

static const char *take_word(Str *rest, char separator)
{
    const Str word = str_cut(rest, separator);
    return arena_copy(scenario_arena(), word.ptr, word.len);
}

static Table route_table(void)
{
    const Outcome listed =
        program_run((Launch){ .arguments = ARGUMENTS(program_path("seckill-fcgi"), "--routes") });
    Buffer rows = { .arena = scenario_arena() };
    for (Str lines = str_of(listed.out); lines.len;) {
        RouteRow *row = BUFFER_PUSH(&rows, RouteRow);
        row->method = take_word(&lines, ' ');
        row->pattern = take_word(&lines, ' ');
        take_word(&lines, ' ');
        row->access = take_word(&lines, '\n');
    }
    cr_assert_gt(BUFFER_COUNT(&rows, RouteRow), 50);
    return (Table){ BUFFER_ITEMS(&rows, RouteRow), BUFFER_COUNT(&rows, RouteRow) };
}

typedef struct {
    const char *product, *sale, *order, *account;
} Ids;

static const char *id_after(const char *collection, Ids ids)
{
    if (strcmp(collection, "products") == 0)
        return ids.product;
    if (strcmp(collection, "sales") == 0)
        return ids.sale;
    if (strcmp(collection, "orders") == 0)
        return ids.order;
    return strcmp(collection, "accounts") == 0 ? ids.account : "987654";
}

/* The path with each variable filled in. For NULL `ids`, each becomes a star. */
static const char *fill(const char *pattern, const Ids *ids)
{
    Buffer path = { .arena = scenario_arena() };
    const char *previous = "";
    for (Str rest = str_of(pattern + 1); rest.len;) {
        const char *segment = take_word(&rest, '/');
        const bool is_variable = *segment == ':' || *segment == '{';
        buffer_printf(&path, "/%s", !is_variable ? segment : ids ? id_after(previous, *ids) : "*");
        previous = segment;
    }
    return path.ptr;
}

static Response call(Shop *shop, Person caller, const RouteRow *row, Ids ids)
{
    const bool has_body = strcmp(row->method, "GET") != 0 && strcmp(row->method, "DELETE") != 0;
    const Response response = api_send(shop, (Request){ row->method, fill(row->pattern, &ids),
                                                        caller.token, has_body ? "{}" : NULL });
    cr_assert(!strstr(response.body, "no such route"), "nginx sends %s %s to the wrong pool",
              row->method, row->pattern);
    cr_assert(response.status >= 200 && response.status < 500, "%s %s: %d %s", row->method,
              row->pattern, response.status, response.body);
    return response;
}

static bool lets_in(const char *access, Role role)
{
    return strcmp(access, "anyone") == 0 || strcmp(access, "signed_in") == 0 ||
           strcmp(access, role_names[role]) == 0 ||
           (role == ROLE_ADMIN && strcmp(access, "merchant") == 0);
}

static void check_role(Shop *shop, const RouteRow *row, Role role, Ids ids)
{
    /* An admin may change anybody's things, and so is given ids that name nothing. */
    const Ids nothing = { "987654", "9876540001", repeated("0", 30), "987654" };
    const Response response =
        call(shop, shop_person(shop, role), row, role == ROLE_ADMIN ? nothing : ids);
    const char *seen = text("%s %s as %s: %d %s", row->method, row->pattern, role_names[role],
                            response.status, response.body);
    if (strcmp(row->access, "anyone") == 0)
        return;
    if (!lets_in(row->access, role)) {
        cr_assert(response.status == 403 ||
                      (response.status == 401 && !strcmp(row->access, "api_key")),
                  "%s", seen);
        return;
    }
    cr_assert(response.status != 401 && response.status != 403, "%s", seen);
    /* A sale is there for every buyer. All else that an id names is somebody's own. */
    const bool is_public =
        strstr(row->pattern, "/api/sales/") && strcmp(row->access, "merchant") != 0;
    if (strchr(row->pattern, ':') && role != ROLE_ADMIN && !is_public)
        cr_assert_eq(response.status, 404, "%s", seen);
}

Scenario(routes, each_refuses_the_wrong_role_and_a_strangers_ids)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':5");
    const Person owner = shop_buyer(shop);
    const Ids ids = { sale.product_id, sale.id, buy_unpaid(shop, owner, sale), owner.id };
    const char *product_path = text("/api/merchant/products/%s", sale.product_id);
    const char *product_before = ASSERT_OK(api_get(shop, shop_merchant(shop), product_path)).body;
    const char *order_before = ASSERT_OK(order_read(shop, owner, ids.order)).body;

    const Table table = route_table();
    for (const RouteRow *row = table.rows; row < table.rows + table.count; row++) {
        const Response anonymous = call(shop, ANYONE, row, ids);
        if (strcmp(row->access, "anyone") != 0)
            cr_assert_eq(anonymous.status, 401, "%s %s: %s", row->method, row->pattern,
                         anonymous.body);
        for (Role role = 0; role < ROLE_COUNT; role++)
            check_role(shop, row, role, ids);
    }

    cr_assert_str_eq(api_get(shop, shop_merchant(shop), product_path).body, product_before);
    cr_assert_str_eq(order_read(shop, owner, ids.order).body, order_before);
    const Person rival = shop_person(shop, ROLE_MERCHANT);
    const char *const lists[] = { "/api/merchant/products",
                                  "/api/merchant/sales",
                                  "/api/merchant/orders",
                                  text("/api/merchant/orders?sale=%s", sale.id),
                                  text("/api/merchant/orders?product=%s&state=unpaid",
                                       sale.product_id),
                                  text("/api/merchant/orders?q=%s", ids.order) };
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        cr_assert_eq(response_count(api_get(shop, shop_merchant(shop), lists[i]), "items"), 1, "%s",
                     lists[i]);
        cr_assert_eq(response_count(api_get(shop, rival, lists[i]), "items"), 0, "%s", lists[i]);
    }
    ASSERT_AUDIT(shop);
}

/* One line for each operation: "method /path/with/stars access". */
static const char *documented_operations(void)
{
    Buffer operations = { .arena = scenario_arena() };
    const char *path = NULL, *method = NULL;
    for (Str lines = str_of(file_text(SECKILL_SOURCE_DIR "/docs/openapi.yaml")); lines.len;) {
        Str line = str_cut(&lines, '\n');
        const char *key = take_word(&line, ':');
        if (strncmp(key, "  /", 3) == 0)
            path = fill(key + 2, NULL);
        else if (strspn(key, " ") == 4)
            method = key + 4;
        else if (strcmp(key, "      x-access") == 0)
            buffer_printf(&operations, "\n%s %s %s\n", method, path,
                          str_starts_with(line, STR(" owner"))
                              ? "signed_in"
                              : text("%.*s", (int)line.len - 1, line.ptr + 1));
    }
    return operations.ptr;
}

Scenario(routes, the_api_description_lists_exactly_the_route_table)
{
    const char *documented = documented_operations();
    const Table table = route_table();
    Buffer served = { .arena = scenario_arena() };
    for (const RouteRow *row = table.rows; row < table.rows + table.count; row++) {
        const char *operation =
            text("\n%s %s %s\n", row->method, fill(row->pattern, NULL), row->access);
        cr_expect(strcasestr(documented, operation), "not in docs/openapi.yaml: %s", operation);
        buffer_add_text(&served, operation);
    }
    for (Str lines = str_of(documented); lines.len;) {
        const char *operation = take_word(&lines, '\n');
        cr_expect(!*operation || strcasestr(served.ptr, text("\n%s\n", operation)),
                  "not served: %s", operation);
    }
}
