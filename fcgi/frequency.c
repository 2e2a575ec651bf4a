#include "frequency.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "dispatch.h"
#include "round.h"
#include "server.h"
#include "store/counters.h"

#include <ctype.h>
#include <inttypes.h>

/* So that every process agrees on the old rules, also one that starts while the file is bad. */
#define LAST_GOOD_FILE "run/limits.last-good"

enum { LOOK_EVERY_MS = 500 };
_Static_assert((RETIRED_LOOKS - 1) * LOOK_EVERY_MS > 3 * REDIS_TIMEOUT_MS,
               "a request waits for the round before its own, and then for its own");

static const char *const verbs[METHOD_COUNT] = { "get", "post", "put", "patch", "delete" };

/* A strict rule for `*` must not make a healthy shop look dead to its supervisor or balancer. */
static bool may_be_counted(const Route *route)
{
    return route->pool == RUSH ? !route->cached : !dispatch_is_probe(route);
}

static void report_remarks(const Limits *limits, Arena *arena, const char *path)
{
    Buffer endpoints = { .arena = arena };
    const Route *route;
    for (size_t i = 0; (route = route_at(i)); i++) {
        if (may_be_counted(route))
            *BUFFER_PUSH(&endpoints, Endpoint) = (Endpoint){ verbs[route->method], route->path };
    }
    const char *const *remarks = limits_review(limits, arena, BUFFER_ITEMS(&endpoints, Endpoint),
                                               BUFFER_COUNT(&endpoints, Endpoint));
    for (; *remarks; remarks++)
        log_write("warning", "%s: %s", path, *remarks);
}

static void keep_as_last_good(Arena *arena, Str content)
{
    Str kept;
    if (!file_read(arena, LAST_GOOD_FILE, RULE_FILE_SIZE_MAX, &kept) && str_equal(kept, content))
        return;
    const char *problem = file_write(arena, LAST_GOOD_FILE, content, 0600);
    if (problem)
        log_error("%s", problem);
}

static Limits *open_last_good(Arena *arena, const Store *store)
{
    Settings settings = store->settings;
    settings.limits_rules = LAST_GOOD_FILE;
    Limits *limits;
    return limits_open(&limits, arena, &settings, &store->secret) ? NULL : limits;
}

/* The rules to change to, or NULL. The content is compared, because a file's times can mislead. */
static Limits *look_at_file(Frequency *frequency, const Store *store, Arena *arena)
{
    const char *path = store->settings.limits_rules;
    Str content;
    const char *problem = file_read(arena, path, RULE_FILE_SIZE_MAX, &content);
    const uint64_t found = secret_hash(&(Key){ 0 }, problem ? str_of(problem) : content);
    if (found == frequency->seen)
        return NULL;
    frequency->seen = found;

    Limits *limits;
    if (!problem)
        problem = limits_parse(&limits, arena, content, &store->settings, &store->secret);
    if (problem) {
        log_error("the rule file is refused, and the last good rules stay: %s", problem);
        return open_last_good(arena, store);
    }
    keep_as_last_good(arena, content);
    log_info("the rules of %s are in force", path);
    report_remarks(limits, arena, path);
    return limits;
}

void frequency_refresh(Frequency *frequency, const Store *store)
{
    if (!*store->settings.limits_rules || clock_steady_ms() < frequency->look_due_ms)
        return;
    Arena arena = { 0 };
    Limits *changed = look_at_file(frequency, store, &arena);
    arena_close(&arena);

    Limits **slot = &frequency->retired[frequency->looks++ % RETIRED_LOOKS];
    limits_close(*slot);
    *slot = changed ? frequency->limits : NULL;
    if (changed)
        frequency->limits = changed;
    frequency->look_due_ms = clock_steady_ms() + LOOK_EVERY_MS;
}

Error frequency_open(Frequency *frequency, Store *store)
{
    frequency_refresh(frequency, store);
    if (frequency->limits)
        return OK;
    return fail_if(limits_open(&frequency->limits, store->arena, &store->settings, &store->secret),
                   ERR_BAD_INPUT);
}

void frequency_close(Frequency *frequency)
{
    limits_close(frequency->limits);
    for (size_t i = 0; i < RETIRED_LOOKS; i++)
        limits_close(frequency->retired[i]);
}

static void log_noticed(const Request *request, uint32_t noticed)
{
    for (const Check *check = request->checks; noticed; check++, noticed >>= 1) {
        if (noticed & 1)
            log_info("MonitorMode: %s would refuse account %" PRId64 " at %s: %s %s",
                     limits_describe(request->arena, check), request->account.id,
                     request_address(request), method_names[request->route->method], request->path);
    }
}

/* Even the usual problem is written here, because the rule file chooses its status. */
static void refuse(Response *response, Refusal refusal)
{
    response->retry_after_s = refusal.retry_after_s;
    if (refusal.content_type) {
        buffer_add_text(response_body(response, refusal.status, refusal.content_type),
                        refusal.text);
        return;
    }
    Buffer *json = response_body(response, refusal.status, "application/problem+json");
    emit_object(json, NULL);
    emit_int(json, "status", refusal.status);
    emit_text(json, "code", error_rows[ERR_RATE_LIMITED].name);
    emit_text(json, "detail", refusal.text);
    emit_object_end(json);
}

Error frequency_answer(Request *request, const Verdict *verdict)
{
    Response *response = &request->response;
    log_noticed(request, verdict->noticed);
    if (!verdict->refused) {
        if (verdict->count)
            limits_add_headers(&response->headers, request->checks, verdict);
        return OK;
    }
    refuse(response, limits_refusal(request->arena, request->checks, verdict));
    return fail(ERR_RATE_LIMITED, NULL);
}

/* A route takes one spelling of its words and of an id, so only a name can differ in case. */
static const char *canonical_path(const Request *request)
{
    if (!request->in_path.name.len)
        return request->path;
    char *path = arena_printf(request->arena, "%s", request->path);
    for (char *at = path; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return path;
}

static bool is_counted(const Request *request)
{
    const Route *route = request->route;
    /* nginx leaves the query out when it fills its cache. A search on the same route counts. */
    return may_be_counted(route) && (!route->cached || request_param(request, "QUERY_STRING"));
}

Error frequency_admit(Request *request)
{
    Frequency *frequency = &request->server->frequency;
    frequency_refresh(frequency, request->store);
    if (!is_counted(request))
        return OK;

    const Caller caller = { request->account.id, request_address(request),
                            verbs[request->route->method], canonical_path(request),
                            request->params };
    Check checks[CHECKS_MAX];
    request->check_count = limits_select(frequency->limits, &caller, checks);
    request->checks = memcpy(ARENA_NEW(request->arena, Check, request->check_count), checks,
                             request->check_count * sizeof(Check));
    if (request->server->pool == RUSH)
        return OK;

    Verdict verdict;
    TRY(counters_pass(request->store, request->checks, request->check_count, &verdict));
    return frequency_answer(request, &verdict);
}

/* The answer changed nothing, so it stands where Redis could not count it. */
static Error finish_answered(Request *request)
{
    const Call *call = round_call_of(request);
    if (call->error.code)
        return OK;
    const Verdict verdict = counters_verdict(call, request->checks);
    return frequency_answer(request, &verdict);
}

void frequency_count_answered(Request *request)
{
    if (request->wait || !request->check_count)
        return;
    round_wait_for_call(
        request,
        counters_call(request->arena, request->in_path.id, request->checks, request->check_count),
        finish_answered);
}
