/* Routes are data. The dispatcher applies access, size and transaction, so no handler forgets. */
#pragma once

#include "shop/error.h"

typedef struct Request Request;
typedef Error (*Handler)(Request *request);

typedef enum { GET, POST, PUT, PATCH, DELETE, METHOD_COUNT } Method;
typedef enum { RUSH, SHOP, AUTH, POOL_COUNT } Pool;

/* An admin passes MERCHANT too. Whose product or order it is, the handler asks through lookup.h. */
typedef enum { ANYONE, SIGNED_IN, BUYER, MERCHANT, ADMIN, API_KEY } Access;

/* A small body also passes NO_BODY, unparsed: a provider signs its exact bytes. */
typedef enum { NO_BODY, JSON, LARGE_JSON, UPLOAD } Input;

typedef struct {
    Method method;
    const char *path; /* `:id` is a number, and `:name` any other segment. */
    Pool pool;
    Access access;
    Input input;
    Handler handler;

    const char *action; /* Its name in the log of who did what. */
    bool cached;        /* nginx keeps the reply for everybody, so it is not counted. */
    bool in_force;      /* Success promises that Redis knows of the change. */
    /*
     * In the shop pool, any method but GET runs inside a write transaction, for which every other
     * writer waits. A handler with slow work sets this, and uses REQUEST_WRITE for its last step.
     */
    bool own_transaction;
} Route;

extern const char *const method_names[METHOD_COUNT];
extern const char *const pool_names[POOL_COUNT];

/* What stood for `:id` and `:name`. */
typedef struct {
    int64_t id;
    Str name;
} PathValues;

const Route *route_find(Pool pool, const char *method, Str path, PathValues *values);

/* Walks the whole table: NULL after the last. */
const Route *route_at(size_t index);
