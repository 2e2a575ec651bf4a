/* Runs for every request, buys included: it allocates nothing. */
#include "limits/identity.h"

#include <stdlib.h>

/* The format's name for every client without an id. */
#define STRANGER_ID "anon"

/* The rule that each group has so far. */
typedef struct {
    const Rule *rules[CHECKS_MAX];
    size_t count;
} Choice;

/* The item of a sorted array that starts with the caller's id, or NULL. */
static const void *find_client(const Buffer *items, size_t item_size, const Identity *identity)
{
    if (!items->len)
        return NULL;
    const size_t count = items->len / item_size;
    const void *item =
        bsearch(&identity->client_id, items->ptr, count, item_size, rules_compare_ids);
    if (item || !identity->is_stranger)
        return item;
    return bsearch(&(const char *){ STRANGER_ID }, items->ptr, count, item_size, rules_compare_ids);
}

static bool is_whitelisted(const Limiter *limiter, const Identity *identity, const Target *target)
{
    for (size_t i = 0; i < BUFFER_COUNT(&limiter->free_endpoints, Pattern); i++) {
        if (pattern_matches(&BUFFER_ITEMS(&limiter->free_endpoints, Pattern)[i], target))
            return true;
    }
    return find_client(&limiter->free_clients, sizeof(const char *), identity) ||
           address_in_ranges(identity->address,
                             BUFFER_ITEMS(&limiter->free_addresses, AddressRange),
                             BUFFER_COUNT(&limiter->free_addresses, AddressRange));
}

static bool rule_applies(const Rule *rule, const Target *target)
{
    return rule->limiter->by_endpoint ? pattern_matches(&rule->endpoint, target)
                                      : str_equal(rule->endpoint.glob, STR("*"));
}

static bool is_stricter(const Rule *rule, const Rule *rival, bool are_general)
{
    if (rule->limit != rival->limit || !are_general)
        return rule->limit < rival->limit;
    return strcasecmp(rule->endpoint.text, rival->endpoint.text) < 0;
}

/* Keeps the strictest rule of each group. A general rule never displaces a policy's. */
static void choose(Choice *choice, Rules rules, const Target *target, bool are_general)
{
    const size_t settled = are_general ? choice->count : 0;
    for (const Rule *rule = rules.items; rule < rules.items + rules.count; rule++) {
        if (!rule_applies(rule, target))
            continue;
        size_t at = 0;
        while (at < choice->count && choice->rules[at]->group != rule->group)
            at++;
        if (at == choice->count)
            choice->rules[choice->count++] = rule;
        else if (at >= settled && is_stricter(rule, choice->rules[at], are_general))
            choice->rules[at] = rule;
    }
}

static void choose_from_policies(Choice *choice, const Limiter *limiter, const Identity *identity,
                                 const Target *target)
{
    if (!limiter->by_address) {
        const Policy *policy = find_client(&limiter->policies, sizeof *policy, identity);
        if (policy)
            choose(choice, policy->rules, target, false);
        return;
    }
    for (size_t i = 0; i < BUFFER_COUNT(&limiter->policies, Policy); i++) {
        const Policy *policy = &BUFFER_ITEMS(&limiter->policies, Policy)[i];
        if (address_in_ranges(identity->address, &policy->range, 1))
            choose(choice, policy->rules, target, false);
    }
}

/* Stable, shortest period first. */
static void sort_by_period(Choice *choice)
{
    for (size_t i = 1; i < choice->count; i++) {
        const Rule *rule = choice->rules[i];
        size_t at = i;
        for (; at > 0 && choice->rules[at - 1]->period_ms > rule->period_ms; at--)
            choice->rules[at] = choice->rules[at - 1];
        choice->rules[at] = rule;
    }
}

/* A rule's counter is this plus its seed, which is a keyed hash too. */
static uint64_t hash_caller(const Limits *limits, const Limiter *limiter, const Identity *identity,
                            const Target *target)
{
    char bytes[1 + CLIENT_ID_SIZE_MAX + TARGET_SIZE_MAX], *end = bytes;
    if (limiter->by_address || identity->is_stranger) {
        *end++ = '\0'; /* No client id is empty. */
        const Address network = address_network(identity->address);
        end = mempcpy(end, network.bytes, ADDRESS_SIZE);
    } else {
        end = stpcpy(end, identity->client_id) + 1;
    }
    if (limiter->by_endpoint)
        end = mempcpy(end, target->text, target->len);
    return secret_hash(&limits->key, (Str){ bytes, (size_t)(end - bytes) });
}

static size_t select_for(const Limits *limits, const Limiter *limiter, const Identity *identity,
                         const Target *target, Check *checks)
{
    Choice choice;
    choice.count = 0;
    choose_from_policies(&choice, limiter, identity, target);
    choose(&choice, limiter->general, target, true);
    if (!choice.count || is_whitelisted(limiter, identity, target))
        return 0;

    sort_by_period(&choice);
    const uint64_t caller_hash = hash_caller(limits, limiter, identity, target);
    for (size_t i = 0; i < choice.count; i++) {
        const Rule *rule = choice.rules[limiter->stacks ? choice.count - 1 - i : i];
        checks[i] = (Check){ .counter = caller_hash + rule->seed,
                             .owner = caller_hash,
                             .period_ms = rule->period_ms,
                             .limit = rule->limit > 0 ? (int64_t)rule->limit : 0,
                             .monitors = rule->monitors,
                             .is_private = identity->is_account && !limiter->by_address &&
                                           limiter->by_endpoint,
                             .rule = rule };
    }
    return choice.count;
}

size_t limits_select(const Limits *limits, const Caller *caller, Check checks[CHECKS_MAX])
{
    Identity identity;
    Target target;
    identity_find(&identity, limits, caller);
    target_set(&target, caller->verb, caller->path);

    size_t count = 0;
    for (size_t kind = 0; kind < LIMITER_COUNT; kind++)
        count += select_for(limits, &limits->limiters[kind], &identity, &target, checks + count);
    return count;
}
