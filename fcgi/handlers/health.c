/* The routes that monitors call. */
#include "access.h"
#include "metrics.h"

#include <sodium.h>

static Error show_health(Request *request)
{
    emit_bool(response_json(&request->response, 200), "alive", true);
    return OK;
}

static Error show_readiness(Request *request)
{
    TRY(store_check_ready(request->store));
    emit_bool(response_json(&request->response, 200), "ready", true);
    return OK;
}

static bool has_metrics_token(const Request *request)
{
    bool in_cookie;
    const Str presented = access_presented_token(request, &in_cookie);
    const Str wanted = str_of(request->store->settings.metrics_token);
    return wanted.len && !in_cookie && presented.len == wanted.len &&
           sodium_memcmp(presented.ptr, wanted.ptr, wanted.len) == 0;
}

static Error show_metrics(Request *request)
{
    if (request->account.id && request->account.role != ROLE_ADMIN)
        return fail(ERR_FORBIDDEN, "only an admin or a monitor may read the metrics");
    if (!request->account.id && !has_metrics_token(request))
        return fail(ERR_UNAUTHENTICATED, "the bearer token must be metrics.token, or an admin's");
    metrics_write(request->store, response_body(&request->response, 200, METRICS_TYPE));
    return OK;
}

const Route health_routes[] = {
    { GET, "/api/health", SHOP, ANYONE, NO_BODY, show_health },
    { GET, "/api/ready", SHOP, ANYONE, NO_BODY, show_readiness },
    { GET, "/api/metrics", SHOP, ANYONE, NO_BODY, show_metrics },
    { 0 },
};
