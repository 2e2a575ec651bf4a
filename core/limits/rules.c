/* Reads the rule format of AspNetCoreRateLimit. */
#include "limits/rules.h"

#include "base/text.h"
#include "limits/config.h"
#include "limits/period.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { STATUS_DEFAULT = 429, STATUS_MIN = 200, STATUS_MAX = 599, ENDPOINT_SIZE_MAX = 4096 };

/* Higher limits mean "no limit", and are lowered so that Lua's numbers hold them exactly. */
#define LIMIT_MAX 1e14

static const struct {
    const char *options, *policies, *policy_list, *policy_owner;
} sections[LIMITER_COUNT] = {
    [BY_CLIENT] = { "ClientRateLimiting", "ClientRateLimitPolicies", "ClientRules", "ClientId" },
    [BY_ADDRESS] = { "IpRateLimiting", "IpRateLimitPolicies", "IpRules", "Ip" },
};

static const char *const option_keys[] = {
    "GeneralRules",
    "EnableEndpointRateLimiting",
    "EnableRegexRuleMatching",
    "StackBlockedRequests",
    "ClientIdHeader",
    "RealIpHeader",
    "ClientWhitelist",
    "IpWhitelist",
    "EndpointWhitelist",
    "HttpStatusCode",
    "QuotaExceededMessage",
    "QuotaExceededResponse",
    "DisableRateLimitHeaders",
    "RateLimitCounterPrefix",
    "ClientPolicyPrefix",
    "IpPolicyPrefix",
    NULL,
};
static const char *const rule_keys[] = {
    "Endpoint", "Period", "PeriodTimespan", "Limit", "MonitorMode", "QuotaExceededResponse", NULL,
};
static const char *const response_keys[] = { "Content", "ContentType", "StatusCode", NULL };

int rules_compare_ids(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Files carry notes under keys of their own, so an unknown key is reported and not refused. */
static const char *remark_on_unknown_key(Limits *limits, Node object, const char *const *known)
{
    const char *key = config_unknown_key(object, known);
    if (key)
        *BUFFER_PUSH(&limits->remarks, const char *) =
            arena_printf(&limits->arena, "%s has the unknown key \"%s\"", object.path, key);
    return key;
}

static const char *read_required(Node node)
{
    const char *text = config_word(node, "");
    if (!*text)
        config_refuse(node, "is missing");
    return text;
}

/* For what is sent in a header. */
static const char *read_line(Node node, const char *absent)
{
    const char *text = config_word(node, absent);
    if (text_length(str_of(text)) < 0 || text_has_controls(text, false))
        config_refuse(node, "must be one line of text");
    return text;
}

static int read_status(Node node)
{
    const double status = config_number(node, STATUS_DEFAULT);
    if (status >= STATUS_MIN && status <= STATUS_MAX && status == floor(status))
        return (int)status;
    config_refuse(node, "must be an HTTP status from %d to %d", STATUS_MIN, STATUS_MAX);
    return STATUS_DEFAULT;
}

static const char *read_template(Node node, const char *absent)
{
    const char *template = config_text(node, absent);
    if (template && !answer_fill(node.config->arena, template, (const char *[]){ "", "", "" }))
        config_refuse(node, "may hold {0}, {1} and {2}; any other brace must be doubled");
    return template;
}

static QuotaResponse read_response(Limits *limits, const Limiter *limiter, Node owner)
{
    const Node node = config_member(owner, "QuotaExceededResponse");
    if (!node.value)
        return limiter->response;
    remark_on_unknown_key(limits, node, response_keys);
    return (QuotaResponse){
        .status = read_status(config_member(node, "StatusCode")),
        .content_type = read_line(config_member(node, "ContentType"), "text/plain"),
        .content = read_template(config_member(node, "Content"), limiter->message),
    };
}

static Pattern read_pattern(Node node, bool as_regex, Str any_verb)
{
    Arena *arena = node.config->arena;
    const char *text = read_required(node);
    if (strlen(text) > ENDPOINT_SIZE_MAX)
        config_refuse(node, "is longer than %d bytes", ENDPOINT_SIZE_MAX);
    Pattern pattern = pattern_glob(arena, text);
    if (as_regex && !node.config->problem) {
        const char *problem = pattern_open_regex(&pattern, arena, text, any_verb);
        if (problem)
            config_refuse(node, "\"%s\" is not a regular expression: %s", text, problem);
    }
    return pattern;
}

static AddressRange read_range(Node node)
{
    AddressRange range = { 0 };
    const char *text = read_required(node);
    if (!address_parse_range(str_of(text), &range))
        config_refuse(node, "\"%s\" is not an address, CIDR, address/netmask or low-high", text);
    return range;
}

static void read_period(Rule *rule, Node node)
{
    const Node period = config_member(node, "Period");
    const Node timespan = config_member(node, "PeriodTimespan");
    const char *length = config_word(timespan, "");
    rule->period = read_line(period, length);
    if (*length && !period_parse_timespan(length, &rule->period_ms))
        config_refuse(timespan, "\"%s\" is not a length of time such as 00:01:30", length);
    if (!*length && !period_parse(read_required(period), &rule->period_ms))
        config_refuse(period,
                      "\"%s\" must be a number and one of s, m, h, d, such as 0.5s or 90m, "
                      "from 1 ms to 100 years",
                      rule->period);
}

/* A request passes at most one rule of each group, so this bounds its checks. */
static size_t find_group(Limits *limits, Limiter *limiter, Node node, const char *period)
{
    const size_t count = BUFFER_COUNT(&limiter->periods, const char *);
    for (size_t group = 0; group < count; group++) {
        if (strcmp(BUFFER_ITEMS(&limiter->periods, const char *)[group], period) == 0)
            return group;
    }
    size_t total = 0;
    for (size_t i = 0; i < LIMITER_COUNT; i++)
        total += BUFFER_COUNT(&limits->limiters[i].periods, const char *);
    if (total < CHECKS_MAX)
        *BUFFER_PUSH(&limiter->periods, const char *) = period;
    else
        config_refuse(node, "brings the file to more than %d different periods", CHECKS_MAX);
    return count;
}

static void read_rule(Limits *limits, Limiter *limiter, Rule *rule, Node node, Str any_verb)
{
    const Node limit = config_member(node, "Limit");
    const char *unknown = remark_on_unknown_key(limits, node, rule_keys);
    if (unknown && !limit.value) /* A misspelt Limit would close the route to everybody. */
        config_refuse(node, "has no Limit, but the unknown key \"%s\"", unknown);

    rule->limiter = limiter;
    rule->place = node.path;
    rule->endpoint = read_pattern(config_member(node, "Endpoint"),
                                  limiter->uses_regex && limiter->by_endpoint, any_verb);
    read_period(rule, node);
    rule->group = find_group(limits, limiter, node, rule->period);
    rule->limit = fmax(-LIMIT_MAX, fmin(config_number(limit, 0), LIMIT_MAX));
    rule->monitors = config_flag(config_member(node, "MonitorMode"));
    rule->response = read_response(limits, limiter, node);
    const char *series = arena_printf(&limits->arena, "%d %" PRId64 " %s %s", limiter->by_address,
                                      rule->period_ms, rule->period, limiter->counter_prefix);
    rule->seed = secret_hash(&limits->key, str_of(series));
    *BUFFER_PUSH(&limits->rules, Rule *) = rule;
}

static Rules read_rules(Limits *limits, Limiter *limiter, Node list, Str any_verb)
{
    const size_t count = config_count(list);
    const Rules rules = { ARENA_NEW(&limits->arena, Rule, count), count };
    for (size_t i = 0; i < count && !list.config->problem; i++)
        read_rule(limits, limiter, &rules.items[i], config_item(list, i), any_verb);
    return rules;
}

static void read_whitelists(Limiter *limiter, Node options)
{
    const Node clients = config_member(options, "ClientWhitelist");
    const size_t client_count = config_count(clients);
    for (size_t i = 0; i < client_count; i++)
        *BUFFER_PUSH(&limiter->free_clients, const char *) =
            config_word(config_item(clients, i), "");
    if (client_count)
        qsort(limiter->free_clients.ptr, client_count, sizeof(const char *), rules_compare_ids);

    const Node addresses = config_member(options, "IpWhitelist");
    for (size_t i = 0; i < config_count(addresses); i++)
        *BUFFER_PUSH(&limiter->free_addresses, AddressRange) =
            read_range(config_item(addresses, i));

    const Node endpoints = config_member(options, "EndpointWhitelist");
    for (size_t i = 0; i < config_count(endpoints); i++)
        *BUFFER_PUSH(&limiter->free_endpoints, Pattern) =
            read_pattern(config_item(endpoints, i), limiter->uses_regex, STR(".+"));
}

static void read_options(Limits *limits, Limiter *limiter, Node options)
{
    remark_on_unknown_key(limits, options, option_keys);
    limiter->by_endpoint = config_flag(config_member(options, "EnableEndpointRateLimiting"));
    limiter->uses_regex = config_flag(config_member(options, "EnableRegexRuleMatching"));
    limiter->stacks = config_flag(config_member(options, "StackBlockedRequests"));
    limiter->hides_headers = config_flag(config_member(options, "DisableRateLimitHeaders"));
    limiter->counter_prefix = config_text(config_member(options, "RateLimitCounterPrefix"), "crlc");
    limiter->message = read_template(config_member(options, "QuotaExceededMessage"), NULL);
    limiter->response = (QuotaResponse){ read_status(config_member(options, "HttpStatusCode")),
                                         "text/plain", limiter->message };
    limiter->response = read_response(limits, limiter, options);
    limiter->general =
        read_rules(limits, limiter, config_member(options, "GeneralRules"), STR("*"));
    read_whitelists(limiter, options);
}

static int compare_policies(const void *a, const void *b)
{
    const int order = rules_compare_ids(a, b);
    return order ? order : ((const Policy *)a)->position - ((const Policy *)b)->position;
}

/* Sorts by id, and keeps the last policy of each. */
static void index_client_policies(Buffer *policies)
{
    Policy *items = BUFFER_ITEMS(policies, Policy);
    const size_t count = BUFFER_COUNT(policies, Policy);
    if (count)
        qsort(items, count, sizeof *items, compare_policies);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + 1 == count || rules_compare_ids(&items[i], &items[i + 1]) != 0)
            items[kept++] = items[i];
    }
    policies->len = kept * sizeof *items;
}

static void read_policies(Limits *limits, size_t kind, Node section)
{
    Limiter *limiter = &limits->limiters[kind];
    const char *owner_key = sections[kind].policy_owner;
    remark_on_unknown_key(limits, section, (const char *[]){ sections[kind].policy_list, NULL });
    const Node list = config_member(section, sections[kind].policy_list);
    for (size_t i = 0; i < config_count(list) && !list.config->problem; i++) {
        const Node node = config_item(list, i), owner = config_member(node, owner_key);
        remark_on_unknown_key(limits, node, (const char *[]){ owner_key, "Rules", NULL });
        Policy policy = { .position = (int)i };
        if (limiter->by_address)
            policy.range = read_range(owner);
        else
            policy.client_id = read_required(owner);
        policy.rules = read_rules(limits, limiter, config_member(node, "Rules"), STR(".+"));
        *BUFFER_PUSH(&limiter->policies, Policy) = policy;
    }
    if (!limiter->by_address)
        index_client_policies(&limiter->policies);
}

/* How the FastCGI parameter of the header that `key` names begins. */
static Str read_header_param(Node first, Node second, const char *key, const char *absent)
{
    const char *header =
        read_line(config_member(first, key), read_line(config_member(second, key), absent));
    char *param = arena_printf(first.config->arena, "HTTP_%s=", header);
    for (char *at = param; *at; at++)
        *at = *at == '-' ? '_' : (char)toupper((unsigned char)*at);
    return *header ? str_of(param) : STR("");
}

const char *rules_read(Limits *limits, Str content)
{
    Config config;
    const Node root = config_open(&config, &limits->arena, content);
    Node options[LIMITER_COUNT];
    bool has_section = false;
    for (size_t kind = 0; kind < LIMITER_COUNT; kind++) {
        const Buffer empty = { .arena = &limits->arena };
        limits->limiters[kind] = (Limiter){ .by_address = kind == BY_ADDRESS,
                                            .policies = empty,
                                            .free_clients = empty,
                                            .free_addresses = empty,
                                            .free_endpoints = empty,
                                            .periods = empty };
        options[kind] = config_member(root, sections[kind].options);
        const Node policies = config_member(root, sections[kind].policies);
        read_options(limits, &limits->limiters[kind], options[kind]);
        read_policies(limits, kind, policies);
        has_section |= options[kind].value || policies.value;
    }
    if (!has_section)
        config_refuse(root, "has no section ClientRateLimiting or IpRateLimiting");

    limits->client_param =
        read_header_param(options[BY_CLIENT], options[BY_ADDRESS], "ClientIdHeader", "X-ClientId");
    limits->address_param =
        read_header_param(options[BY_ADDRESS], options[BY_CLIENT], "RealIpHeader", "X-Real-IP");
    config_close(&config);
    return config.problem;
}
