/* One request, from its parameters to its reply. It and all that it points to live in `arena`. */
#pragma once

#include "base/clock.h"
#include "base/fields.h"
#include "connection.h"
#include "limits/limits.h"
#include "response.h"
#include "route.h"
#include "shop/token.h"
#include "store/store.h"

struct Request {
    struct Server *server;
    Store *store;
    Arena *arena;
    Connection *connection;
    char *const *params;

    const Route *route;
    const char *path;
    PathValues in_path;
    Str body;
    Fields fields; /* The body, on a route that takes JSON. */

    Token token;     /* Zeroed for a stranger. */
    Account account; /* The rush pool knows only its id and role. */

    const Check *checks; /* The frequency counters that it must pass. */
    size_t check_count;

    /* For the log of who did what. The target is the path's id unless a handler sets it. */
    const char *action_target, *action_detail;

    Response response;

    struct Round *round; /* In the rush pool only: see round.h. */
    struct Wait *wait;
};

/* A FastCGI parameter, such as HTTP_ORIGIN. NULL if it is absent. */
const char *request_param(const Request *request, const char *name);

/* The caller's network address, as nginx gives it. Never NULL. */
const char *request_address(const Request *request);

/* A query parameter as checked, trimmed text. NULL if it is absent or blank. */
MUST_CHECK Error request_query(const Request *request, const char *name, int64_t length_max,
                               const char **value);

/* The same for an id; 0 if it is absent. */
MUST_CHECK Error request_query_id(const Request *request, const char *name, int64_t *id);

/* The character set of an uploaded file: `?charset=`, or else UTF-8. */
MUST_CHECK Error request_charset(const Request *request, const char **charset);

/* Call once every field has been read: reports the first that is wrong, or one that is unknown. */
MUST_CHECK Error request_check_fields(const Request *request);

/*
 * Runs `work` in a write transaction, and logs the route's action in it. The clock is read again
 * first, so that deadlines are judged after the wait for the lock.
 */
#define REQUEST_WRITE(request, work) \
    DB_WRITE((request)->store->db,   \
             ((request)->store->now_ms = clock_now_ms(), request_log_action(request, work)))
Error request_log_action(Request *request, Error outcome);
