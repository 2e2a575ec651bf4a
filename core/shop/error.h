/* One list of errors. A row's name is the Lua result, the JSON code and the metric label. */
#pragma once

#include "base/str.h"

// clang-format off
#define ERROR_LIST(X)                                                                              \
    X(ERR_NONE,                 "ok",                   200, "done")                               \
    X(ERR_BAD_INPUT,            "bad_input",            400, "the request is not valid")           \
    X(ERR_UNAUTHENTICATED,      "unauthenticated",      401, "sign in first")                      \
    X(ERR_FORBIDDEN,            "forbidden",            403, "this account may not do that")       \
    X(ERR_NOT_FOUND,            "not_found",            404, "there is no such thing")             \
    X(ERR_TOO_LARGE,            "too_large",            413, "the body is too large")              \
    X(ERR_NOT_OPEN,             "not_open",             409, "the sale has not opened yet")        \
    X(ERR_PAUSED,               "paused",               409, "the sale is paused")                 \
    X(ERR_CLOSED,               "closed",               409, "the sale has closed")                \
    X(ERR_SOLD_OUT,             "sold_out",             409, "no unit is free now")                \
    X(ERR_NOT_ENOUGH_STOCK,     "not_enough_stock",     409, "fewer units are free than that")     \
    X(ERR_LIMIT_REACHED,        "limit_reached",        409, "that is over the cap per buyer")     \
    X(ERR_WRONG_STATE,          "wrong_state",          409, "that cannot be done now")            \
    X(ERR_INSUFFICIENT_BALANCE, "insufficient_balance", 409, "the balance is too low")             \
    X(ERR_NAME_TAKEN,           "name_taken",           409, "that name is taken")                 \
    X(ERR_IDEMPOTENCY_MISMATCH, "idempotency_mismatch", 422, "the key was used with another body") \
    X(ERR_RATE_LIMITED,         "rate_limited",         429, "too many requests")                  \
    X(ERR_BUSY,                 "busy",                 503, "the queue is full; try again")       \
    X(ERR_UNAVAILABLE,          "unavailable",          503, "the shop cannot answer just now; try again")
// clang-format on

#define AS_ENUM(id, ...) id,
typedef enum { ERROR_LIST(AS_ENUM) ERROR_COUNT } ErrorCode;
#undef AS_ENUM

typedef struct {
    ErrorCode code;     /* Zero for success. */
    const char *detail; /* Names the cause, for the caller to read. */
} Error;

typedef struct {
    const char *name;
    int status;
    const char *detail;
} ErrorRow;

extern const ErrorRow error_rows[ERROR_COUNT];

/* ERR_NONE for a name that is no error's. */
ErrorCode error_parse(Str name);

#define OK ((Error){ ERR_NONE, NULL })

/* Returns from the calling function if `call` fails. */
#define TRY(call)                     \
    do {                              \
        const Error failure = (call); \
        if (failure.code)             \
            return failure;           \
    } while (0)

/* A NULL detail stands for the row's own. */
static inline Error fail(ErrorCode code, const char *detail)
{
    return (Error){ code, detail ? detail : error_rows[code].detail };
}

#define failf(arena, code, ...) fail(code, arena_printf(arena, __VA_ARGS__))

/* For the calls of core/base, which give a sentence or NULL. */
static inline Error fail_if(const char *problem, ErrorCode code)
{
    return problem ? fail(code, problem) : OK;
}
