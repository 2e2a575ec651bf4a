#include "dispatch.h"

#include "access.h"
#include "base/clock.h"
#include "base/log.h"
#include "store/effects.h"

#include <inttypes.h>

static const size_t body_size_max[] = {
    [NO_BODY] = 256 * 1024,
    [JSON] = 256 * 1024,
    [LARGE_JSON] = 4 * 1024 * 1024,
    [UPLOAD] = 16 * 1024 * 1024,
};

enum { REQUEST_ID_LENGTH = 32, SLOW_MS = 1000 };

extern const Route health_routes[];

bool dispatch_is_probe(const Route *route)
{
    const Route *probe = health_routes;
    while (probe->path && probe != route)
        probe++;
    return probe->path != NULL;
}

/* It goes into a header and the log, so only nginx's own form is taken. */
static void note_request_id(Request *request)
{
    const Str id = str_of(request_param(request, "REQUEST_ID"));
    if (id.len != REQUEST_ID_LENGTH || strspn(id.ptr, "0123456789abcdef") != id.len)
        return;
    log_set_request(id.ptr);
    if (!request->route || !request->route->cached)
        request->response.request_id = id.ptr;
}

Request *dispatch_read(Server *server, Connection *connection)
{
    char *const *params = connection_begin(connection);
    if (!params)
        return NULL;
    Arena *arena = server->store.arena;
    Request *request = ARENA_NEW(arena, Request, 1);
    request->server = server;
    request->store = &server->store;
    request->arena = arena;
    request->connection = connection;
    request->params = params;
    request->response = response_new(arena);

    const char *method = str_of(request_param(request, "REQUEST_METHOD")).ptr;
    if (strcmp(method, "HEAD") == 0)
        method = "GET"; /* nginx drops the body, or keeps it for its cache. */
    request->path = str_of(request_param(request, "DOCUMENT_URI")).ptr;
    request->route = route_find(server->pool, method, str_of(request->path), &request->in_path);

    Buffer body = { .arena = arena };
    if (!connection_read_body(connection, &body,
                              request->route ? body_size_max[request->route->input] : 0))
        return NULL;
    request->body = buffer_str(&body);
    if (server->pool != RUSH)
        note_request_id(request);
    return request;
}

/* After the commit, and before the reply. If this fails, the worker delivers the same. */
static Error tell_redis(Request *request)
{
    Store *store = request->store;
    if (store->revoked && revocations_publish(store).code)
        log_error("a revocation waits for the worker");
    if (store->changed_sale_id && effects_deliver_sale(store, store->changed_sale_id).code &&
        request->route->in_force)
        return fail(ERR_UNAVAILABLE,
                    "the change is saved, and will be in force once Redis is back");
    return OK;
}

static Error run_handler(Request *request)
{
    const Route *route = request->route;
    if (route->pool == RUSH) {
        TRY(route->handler(request));
        frequency_count_answered(request);
        return OK;
    }
    const bool writes = route->pool == SHOP && route->method != GET && !route->own_transaction;
    TRY(writes ? REQUEST_WRITE(request, route->handler(request)) : route->handler(request));
    return tell_redis(request);
}

Error dispatch_handle(Request *request)
{
    const Route *route = request->route;
    if (!route)
        return fail(ERR_NOT_FOUND, "there is no such route");
    const Error identified = access_identify(request);
    TRY(frequency_admit(request));
    TRY(access_check(request, identified));

    if (request->body.len > body_size_max[route->input])
        return failf(request->arena, ERR_TOO_LARGE, "the body is larger than %zu bytes",
                     body_size_max[route->input]);
    if (route->input != JSON && route->input != LARGE_JSON)
        return run_handler(request);

    request->fields = route->pool == RUSH ? fields_open_again(request->arena, request->body,
                                                              &request->server->last_body)
                                          : fields_open(request->arena, request->body);
    const char *problem = fields_problem(request->fields);
    const Error error = problem ? fail(ERR_BAD_INPUT, problem) : run_handler(request);
    fields_close(request->fields);
    return error;
}

/* The rush pool only counts: a line for each of a crowd's requests would be a load of its own. */
static void record(Request *request, Error error)
{
    Server *server = request->server;
    const int64_t took_ms = clock_steady_ms() - request->response.began_ms;
    meter_count(&server->meter, error.code, took_ms);
    if (server->pool == RUSH)
        return;
    if (error.code == ERR_UNAVAILABLE)
        log_error("%s: %s", request->path, error.detail);
    else if (took_ms > SLOW_MS)
        log_warning("%s took %" PRId64 " ms", request->path, took_ms);
}

/* A gate adds to its problem, and a frequency rule may have a body and status of its own. */
static bool is_written(const Response *response, Error error)
{
    return error.code == ERR_RATE_LIMITED ? response->status != 0
                                          : response->status == error_rows[error.code].status;
}

void dispatch_reply(Request *request, Error error)
{
    if (!dispatch_is_probe(request->route))
        record(request, error);
    log_set_request(NULL);
    if (error.code && request->response.head_sent) {
        connection_abort(request->connection);
        return;
    }
    if (error.code && !is_written(&request->response, error))
        response_fail(&request->response, error);
    response_send(&request->response, request->connection);
}
