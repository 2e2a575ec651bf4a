#include "frequency.h"

#include "request.h"
#include "server.h"
#include "store/counters.h"

Error frequency_open(Frequency *frequency, Store *store)
{
    return fail_if(limits_open(&frequency->limits, store->arena, &store->settings, &store->secret),
                   ERR_BAD_INPUT);
}

void frequency_close(Frequency *frequency)
{
    limits_close(frequency->limits);
}

Error frequency_answer(Request *request, const Verdict *verdict)
{
    Response *response = &request->response;
    if (!verdict->refused) {
        if (request->check_count && verdict->count)
            limits_add_headers(&response->headers, request->checks, verdict);
        return OK;
    }
    const Refusal refusal = limits_refusal(request->arena, request->checks, verdict);
    const Error error = fail(ERR_RATE_LIMITED, refusal.text);
    if (refusal.content_type)
        buffer_add_text(response_body(response, refusal.status, refusal.content_type),
                        refusal.text);
    else
        response_fail(response, error);
    response->status = refusal.status;
    response->retry_after_s = refusal.retry_after_s;
    return error;
}

Error frequency_admit(Request *request)
{
    static const char *const verbs[METHOD_COUNT] = { "get", "post", "put", "patch", "delete" };
    const Caller caller = { request->account.id, str_of(request_param(request, "REMOTE_ADDR")).ptr,
                            verbs[request->route->method], request->path, request->params };
    if (request->route->cached)
        return OK;
    Check checks[CHECKS_MAX];
    request->check_count = limits_select(request->server->frequency.limits, &caller, checks);
    request->checks = memcpy(ARENA_NEW(request->arena, Check, request->check_count), checks,
                             request->check_count * sizeof(Check));
    if (request->server->pool == RUSH)
        return OK;

    Verdict verdict;
    TRY(counters_pass(request->store, request->checks, request->check_count, &verdict));
    return frequency_answer(request, &verdict);
}
