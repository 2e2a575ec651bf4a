#include "limits/limits.h"

#include <criterion/criterion.h>

/* Rule files are written here without quoting. */
#define JSON(...) #__VA_ARGS__

static Arena arena;
static Limits *limits;
static Settings settings;
static Check checks[CHECKS_MAX];
static const Key secret = { { 1 } };

static void set_up(void)
{
    settings = (Settings){ .limits_rules = "rules.json", .nginx_trusted_proxies = "" };
}

static void tear_down(void)
{
    limits_close(limits);
    arena_close(&arena);
}

TestSuite(limits, .init = set_up, .fini = tear_down);

static const char *try_load(const char *content)
{
    limits_close(limits);
    return limits_parse(&limits, &arena, str_of(content), &settings, &secret);
}

static void load(const char *content)
{
    const char *problem = try_load(content);
    cr_assert_null(problem, "%s: %s", content, problem);
}

static const char *client_section(const char *members)
{
    return arena_printf(&arena, "{\"ClientRateLimiting\":{\"EnableEndpointRateLimiting\":true,%s}}",
                        members);
}

static const char *one_rule(const char *members)
{
    return client_section(arena_printf(&arena, "\"GeneralRules\":[{%s}]", members));
}

static Caller buyer(int64_t account_id)
{
    return (Caller){ account_id, "192.0.2.1", "post", "/api/sales/10001/orders", NULL };
}

static Caller stranger(const char *address)
{
    return (Caller){ 0, address, "post", "/api/sessions", NULL };
}

/* The caller's checks in order, as "limit/period_ms". */
static const char *selected(Caller caller)
{
    Buffer text = { .arena = &arena };
    const size_t count = limits_select(limits, &caller, checks);
    for (size_t i = 0; i < count; i++)
        buffer_printf(&text, "%s%ld/%ld%s", i ? " " : "", checks[i].limit, checks[i].period_ms,
                      checks[i].monitors ? "?" : "");
    return buffer_str(&text).ptr;
}

static uint64_t counter_of(Caller caller)
{
    cr_assert_gt(limits_select(limits, &caller, checks), 0);
    return checks[0].counter;
}

Test(limits, files_load_as_people_write_them)
{
    const char *const files[] = {
        "\xEF\xBB\xBF{\r\n\"IpRateLimiting\":{\"GeneralRules\":[\r\n"
        "{\"Endpoint\":\"*\",\"Period\":\"1m\",\"Limit\":2}]}}\r\n",
        "// Note: mine\n{ /* a: b */ \"ipratelimiting\": { \"GENERALRULES\": [ // c: d\n"
        "{\"endpoint\":\"* \",\"period\":\" 1m\",\"limit\":\" 2 \",},],},} // End: here",
        "/* Pasted */ \"IpRateLimiting\": {\"StackBlockedRequests\":\"False\",\"IpWhitelist\":null,"
        "\"GeneralRules\":[{\"Endpoint\":\"*\",\"Period\":\"60s\",\"Limit\":2.9}]}, // Last: line",
        "{\"Logging\":{\"Url\":\"http://a/*\"},\"AllowedHosts\":\"*\",\"ClientRateLimiting\":{"
        "\"GeneralRules\":[{\"Endpoint\":\"*\",\"Period\":\"1s\",\"PeriodTimespan\":\"00:01:00\","
        "\"Limit\":2,\"Note\":\"mine\"}]}}",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        load(files[i]);
        cr_expect_str_eq(selected(buyer(1)), "2/60000", "%s", files[i]);
    }
}

Test(limits, a_bad_file_is_refused_with_its_place)
{
    const char *const cases[][2] = {
        { "{\n\"IpRateLimiting\": {\n\"a\": 1 \"b\": 2 } }", "rules.json: line 3: " },
        { "\"IpRateLimiting\": {\n\"a\" 1 }", "line 2: " },
        { "{\"IpRateLimiting\": {}}\n}", "line 2: text follows" },
        { "{\"IpRateLimiting\": {", "line 1: the file ends too early" },
        { "", "ends too early" },
        { "[]", "the file must be an object" },
        { "\xFF\xFE{", "not UTF-8" },
        { "{\"GeneralRules\": []}", "has no section" },
        { client_section("\"GeneralRules\":[],\n\"GeneralRules\":[]"),
          "line 2: GeneralRules is given twice" },
        { client_section("\"GeneralRules\":[],\"generalrules\":[]"),
          "GeneralRules is given twice" },
        { client_section("\"GeneralRules\":{}"), "GeneralRules must be a list" },
        { client_section("\"GeneralRules\":[null]"), "GeneralRules[0].Endpoint is missing" },
        { client_section("\"HttpStatusCode\":42"), "HttpStatusCode must be an HTTP status" },
        { client_section("\"StackBlockedRequests\":\"maybe\""), "must be true or false" },
        { client_section("\"IpWhitelist\":[\"::1\",\"10.0.0/8\"]"), "IpWhitelist[1] \"10.0.0/8\"" },
        { client_section("\"QuotaExceededMessage\":\"{3}\""), "must be doubled" },
        { client_section("\"QuotaExceededResponse\":{\"ContentType\":\"a\\r\\nb: c\"}"),
          "ContentType must be one line" },
        { client_section("\"EnableRegexRuleMatching\":true,\"EndpointWhitelist\":[\"(\"]"),
          "EndpointWhitelist[0] \"(\" is not a regular expression" },
        { one_rule("\"Endpoint\":\"*\",\"Limit\":1"), "GeneralRules[0].Period is missing" },
        { one_rule("\"Endpoint\":\"*\",\"Period\":\"1s\",\"Limt\":1"), "unknown key \"Limt\"" },
        { one_rule("\"Endpoint\":\"*\",\"Period\":\"1s\",\"Limit\":\"1,000\""),
          "must be a number" },
        { one_rule("\"Endpoint\":\"*\",\"Period\":\"1s\",\"Limit\":NaN"), "must be a number" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *problem = try_load(cases[i][0]);
        cr_expect(problem && strstr(problem, cases[i][1]), "%s gave %s", cases[i][0], problem);
    }
}

Test(limits, periods_have_one_number_and_one_unit)
{
    const char *const cases[][3] = {
        { "Period", "0.5s", "0/500" },
        { "Period", "1.5h", "0/5400000" },
        { "Period", "7d", "0/604800000" },
        { "PeriodTimespan", "1.02:03:04.5", "0/93784500" },
        { "PeriodTimespan", "2", "0/172800000" },
        { "PeriodTimespan", "00:61:00" },
        { "Period", "100ms" },
        { "Period", "1H" },
        { "Period", "1h30m" },
        { "Period", "0s" },
        { "Period", "-1s" },
        { "Period", "1e3s" },
        { "Period", "s" },
        { "Period", "99999999999999999999d" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *problem = try_load(one_rule(
            arena_printf(&arena, "\"Endpoint\":\"*\",\"%s\":\"%s\"", cases[i][0], cases[i][1])));
        if (cases[i][2])
            cr_expect_str_eq(problem ? problem : selected(buyer(1)), cases[i][2]);
        else
            cr_expect(problem && strstr(problem, "GeneralRules[0].Period"), "%s", cases[i][1]);
    }
}

Test(limits, a_file_may_have_as_many_periods_as_a_request_has_checks)
{
    Buffer rules = { .arena = &arena };
    buffer_add_text(&rules, "\"GeneralRules\":[");
    for (int i = 1; i <= CHECKS_MAX; i++)
        buffer_printf(&rules, "{\"Endpoint\":\"*\",\"Period\":\"%ds\"},", i);
    const char *full = buffer_str(&rules).ptr;
    load(client_section(arena_printf(&arena, "%s]", full)));
    const Caller caller = buyer(1);
    cr_assert_eq(limits_select(limits, &caller, checks), CHECKS_MAX);

    const char *more = arena_printf(&arena, "%s{\"Endpoint\":\"*\",\"Period\":\"1d\"}]", full);
    cr_assert(strstr(try_load(client_section(more)), "more than 32 different periods"));
}

Test(limits, endpoints_match_as_globs_or_expressions)
{
    const struct {
        const char *endpoint;
        bool is_regex, matches;
    } cases[] = {
        { "*", false, true },
        { "POST:/API/*", false, true },
        { "*:/api/sales/1000?/orders", false, true },
        { "?:/api/sales/*", false, true },
        { "*orders*", false, true },
        { "get:/api/*", false, false },
        { "/api/sales/*", false, false },
        { "*:/api/sales/*/orders/", false, false },
        { "*:/api/sales/*/orders/*", false, false },
        { "*:/api/sales/?/orders", false, false },
        { "*", true, true },
        { "*:/api/sales/.*", true, true },
        { "((post)|(put)):/API/sales/\\\\d+/orders", true, true },
        { "^.+:/api/.*$", true, true },
        { "post:/api/sales|nothing", true, true }, /* The anchors are added without grouping. */
        { "post:/api/sales", true, false },
        { ":/api/.*", true, false },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        load(client_section(arena_printf(
            &arena,
            "\"EnableRegexRuleMatching\":%s,\"GeneralRules\":[{\"Endpoint\":\"%s\",\"Period\":\"1s\"}]",
            cases[i].is_regex ? "true" : "false", cases[i].endpoint)));
        cr_expect_eq(*selected(buyer(1)) != '\0', cases[i].matches, "%s", cases[i].endpoint);
    }
}

// clang-format off
Test(limits, without_endpoint_limiting_only_a_star_applies_and_all_paths_share_it)
{
    load(JSON({ "IpRateLimiting": { "EndpointWhitelist": ["get:/api/time"], "GeneralRules": [
        { "Endpoint": "*", "Period": "1s", "Limit": 9 },
        { "Endpoint": "*:/api/*", "Period": "1s", "Limit": 1 } ] } }));
    cr_assert_str_eq(selected(buyer(1)), "9/1000");
    cr_assert_eq(counter_of(buyer(1)), counter_of(stranger("192.0.2.1")));
    cr_assert_str_empty(selected((Caller){ 1, "192.0.2.1", "get", "/api/time", NULL }));
}

Test(limits, a_policy_displaces_the_general_rule_of_its_period_text)
{
    load(JSON({
        "ClientRateLimiting": { "EnableEndpointRateLimiting": true, "ClientWhitelist": [9, "10"],
            "GeneralRules": [
                { "Endpoint": "*", "Period": "1m", "Limit": 50 },
                { "Endpoint": "*", "Period": "1s", "Limit": 5 },
                { "Endpoint": "post:*", "Period": "1s", "Limit": 10 },
                { "Endpoint": "post:*", "Period": "1m", "Limit": 20, "MonitorMode": true } ] },
        "ClientRateLimitPolicies": { "ClientRules": [
            { "ClientId": "7", "Rules": [{ "Endpoint": "*", "Period": "1s", "Limit": 1 }] },
            { "ClientId": 8, "Rules": [{ "Endpoint": "*", "Period": "60s", "Limit": 99 }] },
            { "ClientId": "anon", "Rules": [{ "Endpoint": "*", "Period": "1s", "Limit": 2 }] },
            { "ClientId": "7", "Rules": [{ "Endpoint": "*", "Period": "1s", "Limit": 70 },
                                         { "Endpoint": "*", "Period": "1s", "Limit": 60 }] } ] } }));
    cr_expect_str_eq(selected(buyer(1)), "5/1000 20/60000?");
    cr_expect_str_eq(selected(buyer(7)), "60/1000 20/60000?");
    cr_expect_str_eq(selected(buyer(8)), "5/1000 99/60000 20/60000?");
    cr_expect_neq(checks[1].counter, checks[2].counter);
    cr_expect_str_eq(selected(stranger("192.0.2.1")), "2/1000 20/60000?");
    cr_expect_str_empty(selected(buyer(9)));
    cr_expect_str_empty(selected(buyer(10)));
}

Test(limits, address_policies_are_pooled_and_follow_the_client_checks)
{
    load(JSON({
        "ClientRateLimiting": { "GeneralRules": [{ "Endpoint": "*", "Period": "1h", "Limit": 7 }] },
        "IpRateLimiting": { "StackBlockedRequests": true },
        "IpRateLimitPolicies": { "IpRules": [
            { "Ip": "10.0.0.0/8", "Rules": [{ "Endpoint": "*", "Period": "1s", "Limit": 8 },
                                            { "Endpoint": "*", "Period": "1h", "Limit": 80 }] },
            { "Ip": "10.1.1.1", "Rules": [{ "Endpoint": "*", "Period": "1s", "Limit": 3 }] } ] } }));
    cr_expect_str_eq(selected(stranger("10.1.1.1")), "7/3600000 80/3600000 3/1000");
    cr_expect_neq(checks[0].counter, checks[1].counter);
    cr_expect_str_eq(selected(stranger("10.1.1.2")), "7/3600000 80/3600000 8/1000");
    cr_expect_str_eq(selected(stranger("11.1.1.1")), "7/3600000");
}

static const char everybody[] =
    JSON("GeneralRules": [{ "Endpoint": "*", "Period": "90s", "Limit": 2 }]);

Test(limits, each_rule_keeps_its_own_response)
{
    load(client_section(JSON(
        "HttpStatusCode": 418, "QuotaExceededMessage": "{0} per {1}; wait {2:N0}",
        "GeneralRules": [
            { "Endpoint": "*", "Period": "1s", "Limit": 1, "QuotaExceededResponse":
                { "Content": "{{\"wait\":{2}}}", "ContentType": "application/json" } },
            { "Endpoint": "*", "Period": "90.5s", "Limit": 2.5 } ])));
    selected(buyer(1));
    const Refusal own = limits_refusal(&arena, checks, &(Verdict){ .ends_at_ms = 1 });
    cr_expect_eq(own.status, 429);
    cr_expect_str_eq(own.content_type, "application/json");
    cr_expect_str_eq(own.text, "{\"wait\":1}");

    const Refusal shared =
        limits_refusal(&arena, checks, &(Verdict){ .check = 1, .ends_at_ms = 57001 });
    cr_expect_eq(shared.status, 418);
    cr_expect_str_eq(shared.content_type, "text/plain");
    cr_expect_str_eq(shared.text, "2.5 per 1m30s500ms; wait 58");
}
// clang-format on

Test(limits, headers_can_be_turned_off)
{
    const Verdict verdict = { .count = 3, .ends_at_ms = 1700000000045, .now_ms = 1700000000000 };
    Buffer headers = { .arena = &arena };
    load(client_section(arena_printf(&arena, "\"DisableRateLimitHeaders\":true,%s", everybody)));
    selected(buyer(1));
    limits_add_headers(&headers, checks, &verdict);
    cr_assert_eq(headers.len, 0);
    cr_assert_eq(limits_refusal(&arena, checks, &verdict).retry_after_s, 0);

    load(client_section(everybody));
    selected(buyer(1));
    limits_add_headers(&headers, checks, &verdict);
    cr_assert_str_eq(buffer_str(&headers).ptr,
                     "X-Rate-Limit-Limit: 90s\r\nX-Rate-Limit-Remaining: -1\r\n"
                     "X-Rate-Limit-Reset: 2023-11-14T22:13:20.0450000Z\r\n");
    cr_assert_null(limits_refusal(&arena, checks, &verdict).content_type);
}

Test(limits, address_ranges_take_every_spelling)
{
    const char *const cases[][3] = {
        /* range, inside, outside */
        { "10.0.0.1", "::ffff:10.0.0.1", "10.0.0.2" },
        { "10.0.0.77/25", "10.0.0.127", "10.0.0.128" },
        { "10.0.0.0/255.255.254.0", "10.0.1.255", "10.0.2.0" },
        { "10.0.0.9 - 10.0.1.3", "10.0.0.255", "10.0.1.4" },
        { "0.0.0.0/0", "255.255.255.255", "::1" },
        { "::/0", "2001:db8::1", "10.0.0.1" },
        { "::1/10", "3f::1", "10.0.0.1" },
        { "FE80::/10", "febf::1%eth0", "fec0::1" },
        { "::ffff:10.0.0.0/104", "10.9.9.9", "11.0.0.0" },
        { "10.0.0.0/33" },
        { "10.0.0.0/255.0.255.0" },
        { "10.0.0.9-10.0.0.1" },
        { "::1-10.0.0.1" },
        { "localhost" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *problem = try_load(client_section(
            arena_printf(&arena, "\"IpWhitelist\":[\"%s\"],%s", cases[i][0], everybody)));
        cr_assert_eq(problem == NULL, cases[i][1] != NULL, "%s", cases[i][0]);
        if (problem)
            continue;
        cr_expect_str_empty(selected(stranger(cases[i][1])), "%s", cases[i][0]);
        cr_expect_str_not_empty(selected(stranger(cases[i][2])), "%s", cases[i][0]);
    }
}

Test(limits, a_caller_is_an_account_an_ipv4_address_or_an_ipv6_network)
{
    load(client_section(everybody));
    Caller travelling = buyer(1), elsewhere = buyer(1);
    travelling.address = "198.51.100.1";
    elsewhere.path = "/api/sales/10002/orders";
    cr_expect_eq(counter_of(buyer(1)), counter_of(travelling));
    cr_expect_neq(counter_of(buyer(1)), counter_of(elsewhere));
    cr_expect_neq(counter_of(buyer(1)), counter_of(buyer(2)));
    cr_expect_eq(counter_of(stranger("2001:db8::1")), counter_of(stranger("2001:db8::f:0:0:2")));
    cr_expect_neq(counter_of(stranger("2001:db8::1")), counter_of(stranger("2001:db8:0:1::1")));
    cr_expect_eq(counter_of(stranger("::ffff:10.0.0.1")), counter_of(stranger("10.0.0.1")));
    cr_expect_neq(counter_of(stranger("::ffff:10.0.0.1")), counter_of(stranger("::ffff:10.0.0.2")));
}

static uint64_t counter_through(Caller caller, char *peer, char *header)
{
    caller.params = (char *[]){ header, arena_printf(&arena, "PROXY_ADDR=%s", peer), NULL };
    return counter_of(caller);
}

Test(limits, headers_count_only_from_a_trusted_proxy)
{
    settings.nginx_trusted_proxies = "10.0.0.0/8, ::1";
    load(client_section(everybody));
    const Caller visitor = stranger("192.0.2.1");
    const uint64_t own = counter_of(visitor), named = counter_of(stranger("198.51.100.1"));
    cr_expect_eq(counter_through(visitor, "11.0.0.1", "HTTP_X_REAL_IP=198.51.100.1"), own);
    cr_expect_eq(counter_through(visitor, "10.0.0.1", "HTTP_X_REAL_IP=198.51.100.1:80"), named);
    cr_expect_eq(counter_through(visitor, "::1", "HTTP_X_REAL_IP=[::ffff:198.51.100.1]:80"), named);
    cr_expect_eq(counter_through(visitor, "::1", "HTTP_X_REAL_IP=1.1.1.1, 198.51.100.1, 10.2.2.2"),
                 named);
    cr_expect_eq(counter_through(visitor, "::1", "HTTP_X_REAL_IP=unknown"), own);
    cr_expect_eq(counter_through(buyer(1), "11.0.0.1", "HTTP_X_CLIENTID=2"), counter_of(buyer(1)));
    cr_expect_eq(counter_through(buyer(1), "10.0.0.1", "HTTP_X_CLIENTID=2"), counter_of(buyer(2)));
}

Test(limits, the_defaults_scale_per_address_and_believe_no_header)
{
    settings = (Settings){ .limits_rules = "",
                           .nginx_trusted_proxies = "10.0.0.1",
                           .nginx_requests_per_second = 100 };
    cr_assert_null(limits_open(&limits, &arena, &settings, &secret));
    cr_expect_str_eq(selected(buyer(1)), "5/1000");
    cr_expect_str_eq(selected(stranger("192.0.2.1")), "60/60000 600/3600000");
    cr_expect_eq(counter_through(buyer(1), "10.0.0.1", "HTTP_X_CLIENTID=2"), counter_of(buyer(1)));
    cr_expect_eq(counter_through(stranger("192.0.2.1"), "10.0.0.1", "HTTP_X_REAL_IP=1.1.1.1"),
                 counter_of(stranger("192.0.2.1")));
}

Test(limits, the_review_names_rules_that_can_match_no_route)
{
    const Endpoint routes[] = { { "post", "/api/sales/:id/orders" }, { "get", "/api/orders/:id" } };
    const struct {
        const char *endpoint;
        bool is_regex, is_reported;
    } cases[] = {
        { "post:/api/sales/20007/orders", false, false },
        { "*:/api/sales/2000?/*", false, false },
        { "get:/api/orders/*", false, false },
        { "post:/api/sales/(7|8)/orders", true, false },
        { "get:/api/orders/[a-z0-9]{30}", true, false },
        { "get:/api/sales/*/orders", false, true },
        { "post:/api/sales/*/orders/", false, true },
        { "/api/orders/*", false, true },
        { "get:/api/orders/mine", false, true },
        { ".*:/api/values", true, true },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        load(client_section(arena_printf(
            &arena,
            "\"GeneralRules\":[{\"Period\":\"1s\",\"Endpoint\":\"%s\"}],\"EnableRegexRuleMatching\":%s",
            cases[i].endpoint, cases[i].is_regex ? "true" : "false")));
        const char *first = limits_review(limits, &arena, routes, COUNT_OF(routes))[0];
        cr_expect_eq(first != NULL, cases[i].is_reported, "%s", cases[i].endpoint);
    }

    load("{\"IpRateLimiting\":{\"EnableEndpointLimiting\":true,"
         "\"GeneralRules\":[{\"Endpoint\":\"get:*\",\"Period\":\"1s\"}]}}");
    const char *const *remarks = limits_review(limits, &arena, routes, COUNT_OF(routes));
    cr_expect(strstr(remarks[0], "while EnableEndpointRateLimiting is false"));
    cr_expect(strstr(remarks[1], "unknown key \"EnableEndpointLimiting\""));
}
