/* Frequency limits: which counters a request must pass. The counting itself is done in Redis. */
#pragma once

#include "base/buffer.h"
#include "base/secret.h"
#include "base/settings.h"

enum { CHECKS_MAX = 32, RULE_FILE_SIZE_MAX = 2 * 1024 * 1024 };

typedef struct Limits Limits;
typedef struct Rule Rule;

typedef struct {
    int64_t account_id;  /* 0 for a stranger. */
    const char *address; /* As nginx gives it. */
    const char *verb;    /* Lower case. */
    const char *path;    /* Canonical: lower case, one spelling for each id, no slash at the end. */
    char *const *params; /* The FastCGI parameters, "NAME=value", up to a NULL. */
} Caller;

/* One counter to raise and test. */
typedef struct {
    uint64_t counter; /* A keyed hash of the identity, the period and, where it counts, the path. */
    uint64_t owner;   /* The same without the period: checks that share it can be kept together. */
    int64_t period_ms;
    int64_t limit;   /* A count above it is refused. */
    bool monitors;   /* Counts, but never refuses. */
    bool is_private; /* It counts one account's requests to one path, and nothing else. */
    const Rule *rule;
} Check;

/* What Redis found, for the check that refused or else for the one with the longest period. */
typedef struct {
    bool refused;
    size_t check; /* Its position. */
    int64_t count, ends_at_ms, now_ms;
    uint32_t noticed; /* A bit for each monitoring check that this request first exceeded. */
} Verdict;

/* How to refuse. */
typedef struct {
    int status;
    const char *content_type; /* NULL where the file gives no body: send the usual problem. */
    const char *text;         /* The body, or else the problem's detail. */
    int64_t retry_after_s;    /* 0 where the file turns the header off. */
} Refusal;

/*
 * The file `limits.rules`, or the default rules. NULL, or a problem that names the place.
 * Only the problem lives in `arena`.
 */
MUST_CHECK const char *limits_open(Limits **limits, Arena *arena, const Settings *settings,
                                   const Key *secret);

/* The same, for a rule file's content. */
MUST_CHECK const char *limits_parse(Limits **limits, Arena *arena, Str content,
                                    const Settings *settings, const Key *secret);

/* Also ends the `rule` of each Check. Takes NULL. */
void limits_close(Limits *limits);

/* A route whose requests are counted. A segment of `path` that starts with a colon is any id. */
typedef struct {
    const char *verb, *path;
} Endpoint;

/* What loads but is probably not meant, such as a rule that matches no route. Up to a NULL. */
const char *const *limits_review(const Limits *limits, Arena *arena, const Endpoint *endpoints,
                                 size_t count);

/* Fills `checks` in the order in which they are counted, and returns how many there are. */
size_t limits_select(const Limits *limits, const Caller *caller, Check checks[CHECKS_MAX]);

/* The check's rule, for the log. */
const char *limits_describe(Arena *arena, const Check *check);

/* The seconds until a refusal ends. Rounded up, so that one who obeys is not refused again. */
int64_t limits_wait_s(const Verdict *verdict);

/* For a verdict that refuses. */
Refusal limits_refusal(Arena *arena, const Check *checks, const Verdict *verdict);

/* For a verdict that allows: appends the X-Rate-Limit header lines, each with its CRLF. */
void limits_add_headers(Buffer *headers, const Check *checks, const Verdict *verdict);
