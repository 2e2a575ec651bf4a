/* A rule file in memory. Private to this library. */
#pragma once

#include "limits/address.h"
#include "limits/limits.h"
#include "limits/pattern.h"

typedef struct Limiter Limiter;

typedef struct {
    int status;
    const char *content_type;
    const char *content; /* A template, or NULL for the usual problem. */
} QuotaResponse;

struct Rule {
    const Limiter *limiter;
    const char *place; /* "IpRateLimiting.GeneralRules[2]" */
    Pattern endpoint;
    const char *period; /* As written. */
    size_t group;       /* Equal for a limiter's rules that have the same Period text. */
    int64_t period_ms;
    double limit;
    bool monitors;
    QuotaResponse response;
    uint64_t seed; /* Sets its counters apart from those of other groups, limiters and prefixes. */
};

typedef struct {
    Rule *items;
    size_t count;
} Rules;

typedef struct {
    const char *client_id; /* A client's policy has this, */
    AddressRange range;    /* and an address's has this. */
    int position;          /* In the file. */
    Rules rules;
} Policy;

/* Each Buffer is an array of the type that is named beside it. */
struct Limiter {
    bool by_address, by_endpoint, uses_regex, stacks, hides_headers;
    bool hides_allowance; /* No X-Rate-Limit headers, but Retry-After. */
    const char *counter_prefix, *message;
    QuotaResponse response;
    Rules general;
    Buffer policies;       /* Policy; those of clients are sorted by id. */
    Buffer free_clients;   /* const char *, sorted. */
    Buffer free_addresses; /* AddressRange */
    Buffer free_endpoints; /* Pattern */
    Buffer periods;        /* const char *: the Period text of each group. */
};

/* Clients come first, so that an account's refused flood spares its address's allowance. */
enum { BY_CLIENT, BY_ADDRESS, LIMITER_COUNT };

struct Limits {
    Arena arena;
    Key key;
    Limiter limiters[LIMITER_COUNT];
    Buffer rules;                    /* Rule *: every rule of the file. */
    Buffer remarks;                  /* const char *: what loads, but is probably not meant. */
    Buffer proxies;                  /* AddressRange */
    Str client_param, address_param; /* "HTTP_X_REAL_IP=", or empty for no header. */
};

/* Fills `limits`, which has its key. NULL, or the problem, in its arena. */
MUST_CHECK const char *rules_read(Limits *limits, Str content);

/* For qsort and bsearch, over items that start with a `const char *`. */
int rules_compare_ids(const void *a, const void *b);

/* `template` with {0}, {1} and {2} filled in, or NULL if its braces are wrong. */
const char *answer_fill(Arena *arena, const char *template, const char *const values[3]);
