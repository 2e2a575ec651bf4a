/* An HTTP request to the outside and its reply, as plain data. */
#pragma once

#include "base/str.h"

enum { HTTP_HEADERS_MAX = 8 };

typedef struct {
    const char *url;
    const char *body;                      /* NULL makes it a GET, and anything else a POST. */
    const char *headers[HTTP_HEADERS_MAX]; /* Each is `Name: value`, or NULL. */
} HttpRequest;

/* A reply, or a request that came in. */
typedef struct {
    int status; /* 0 if nothing whole came. */
    Str body;
    const char *(*header)(void *source, const char *name); /* NULL for one that is absent. */
    void *source;
} HttpMessage;

static inline const char *http_header(const HttpMessage *message, const char *name)
{
    return message->header(message->source, name);
}

static inline bool http_succeeded(const HttpMessage *message)
{
    return message->status >= 200 && message->status < 300;
}
