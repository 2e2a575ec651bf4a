#include "limits/rules.h"

#include "base/embedded.h"
#include "base/file.h"

#include <math.h>
#include <stdlib.h>

/* The default rules are written for this `nginx.requests_per_second`. */
enum { USUAL_REQUESTS_PER_SECOND = 1000 };

extern const EmbeddedFile default_rules[];

static const char *read_proxies(Limits *limits, const char *setting)
{
    for (const char *at = setting; *(at += strspn(at, ", "));) {
        const Str entry = { at, strcspn(at, ", ") };
        if (!address_parse_range(entry, BUFFER_PUSH(&limits->proxies, AddressRange)))
            return arena_printf(&limits->arena,
                                "nginx.trusted_proxies: %.*s is not an address or a CIDR range",
                                (int)entry.len, entry.ptr);
        at += entry.len;
    }
    return NULL;
}

const char *limits_parse(Limits **limits, Arena *arena, Str content, const Settings *settings,
                         const Key *secret)
{
    Limits *made = calloc(1, sizeof *made);
    INVARIANT(made != NULL);
    made->key = secret_derive(secret, "frequency counters");
    made->rules = made->remarks = made->proxies = (Buffer){ .arena = &made->arena };

    const char *problem = rules_read(made, content);
    if (problem)
        problem = arena_printf(arena, "%s: %s", settings->limits_rules, problem);
    else if ((problem = read_proxies(made, settings->nginx_trusted_proxies)))
        problem = arena_printf(arena, "%s", problem);
    if (problem)
        limits_close(made);
    *limits = problem ? NULL : made;
    return problem;
}

static void adapt_defaults(Limits *limits, int64_t requests_per_second)
{
    /* The three headers would cost a rush about 4% of its buys. */
    for (size_t kind = 0; kind < LIMITER_COUNT; kind++)
        limits->limiters[kind].hides_allowance = true;

    const Rules rules = limits->limiters[BY_ADDRESS].general;
    for (Rule *rule = rules.items; rule < rules.items + rules.count; rule++)
        rule->limit = ceil(rule->limit * (double)requests_per_second / USUAL_REQUESTS_PER_SECOND);
}

const char *limits_open(Limits **limits, Arena *arena, const Settings *settings, const Key *secret)
{
    *limits = NULL;
    const char *path = settings->limits_rules;
    Str content = str_of(default_rules[0].text);
    const char *problem = *path ? file_read(arena, path, RULE_FILE_SIZE_MAX, &content) : NULL;
    if (!problem)
        problem = limits_parse(limits, arena, content, settings, secret);
    if (!problem && !*path)
        adapt_defaults(*limits, settings->nginx_requests_per_second);
    return problem;
}

void limits_close(Limits *limits)
{
    if (!limits)
        return;
    for (size_t i = 0; i < BUFFER_COUNT(&limits->rules, Rule *); i++)
        pattern_close(&BUFFER_ITEMS(&limits->rules, Rule *)[i]->endpoint);
    for (size_t kind = 0; kind < LIMITER_COUNT; kind++) {
        const Buffer *patterns = &limits->limiters[kind].free_endpoints;
        for (size_t i = 0; i < BUFFER_COUNT(patterns, Pattern); i++)
            pattern_close(&BUFFER_ITEMS(patterns, Pattern)[i]);
    }
    arena_close(&limits->arena);
    free(limits);
}
