#include "request.h"

static Error show_readiness(Request *request)
{
    TRY(store_check_ready(request->store));
    emit_bool(response_json(&request->response, 200), "ready", true);
    return OK;
}

const Route health_routes[] = {
    { GET, "/api/ready", SHOP, ANYONE, NO_BODY, show_readiness },
    { 0 },
};
