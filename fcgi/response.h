/* A reply being built. Only this file turns an Error into HTTP. */
#pragma once

#include "base/emit.h"
#include "connection.h"
#include "shop/error.h"

typedef struct {
    int status; /* 0, where a handler gave no body, is 204. */
    const char *content_type;
    Buffer headers, body;
    int64_t retry_after_s;
    bool head_sent;
    const char *request_id; /* For an error to carry. NULL in the rush pool, and if cached. */
    int64_t began_ms;       /* On the steady clock. */
} Response;

Response response_new(Arena *arena);

/* `value` is ours, never a user's text. */
void response_header(Response *response, const char *name, const char *value);

/* Opens a JSON object as the body. Sending closes it. */
Buffer *response_json(Response *response, int status);

/* 201 with `{id}`. */
void response_created(Response *response, int64_t id);

/* Any other kind of body. */
Buffer *response_body(Response *response, int status, const char *content_type);

/* Writes an RFC 9457 problem's members into an open object. */
void response_emit_problem(Buffer *json, Error error);

/* Replaces the body with the problem. */
void response_fail(Response *response, Error error);

/* For a body too large to hold: sends it so far, and empties it. False if the peer left. */
bool response_flush(Response *response, Connection *connection);

void response_send(Response *response, Connection *connection);
