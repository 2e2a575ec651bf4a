/* Requests through nginx, and what is in their replies. */
#pragma once

#include "shop.h"

#include <curl/curl.h>

enum { REQUEST_HEADERS_MAX = 8 };

#define ANYONE ((Person){ 0 })

typedef struct {
    const char *method; /* By default GET, or POST if there is a body. */
    const char *path;   /* With its query, sent exactly as it is. */
    const char *token;
    const char *body;
    size_t body_size;                         /* Only for a body that holds NUL. */
    const char *key;                          /* The Idempotency-Key. */
    const char *headers[REQUEST_HEADERS_MAX]; /* "Name: value" */
    const char *from;                         /* Another loopback address, like 127.0.0.2. */
} Request;

typedef struct {
    int status; /* 0 if no reply came; the body then says why. */
    const char *head, *body;
    size_t body_size;
    const char *code; /* A problem's code, or "". */
    int64_t took_ms;
    struct json_object *json; /* NULL unless the body is JSON. */
} Response;

Response api_send(Shop *shop, Request request);

/* Sends it again while the answer is 503. After an outage each process resumes in its own time. */
Response api_send_patiently(Shop *shop, Request request);

/* `body` may be NULL. */
Response api_get(Shop *shop, Person caller, const char *path);
Response api_post(Shop *shop, Person caller, const char *path, const char *body);
Response api_put(Shop *shop, Person caller, const char *path, const char *body);
Response api_patch(Shop *shop, Person caller, const char *path, const char *body);
Response api_delete(Shop *shop, Person caller, const char *path);

/* Follows a list's cursors to the end, and fails on an id that comes twice. `path` has a query. */
size_t api_count_listed(Shop *shop, Person caller, const char *path);

/* A connection to nginx on which `bytes` have been sent, for what is not good HTTP. */
int api_connect(Shop *shop, Str bytes);

/* A path is like "items.0.id". A value that is missing or of another type fails the scenario. */
const char *response_text(Response response, const char *path);
int64_t response_int(Response response, const char *path);
bool response_bool(Response response, const char *path);
size_t response_count(Response response, const char *path);

/* These two never fail. A null counts as missing. */
bool response_has(Response response, const char *path);
bool response_is(Response response, const char *path, const char *expected);

/* The value of a header, or NULL. */
const char *response_header(Response response, const char *name);

/* Each gives the response back: response_text(ASSERT_OK(api_get(...)), "id"). OK is any 2xx. */
#define ASSERT_OK(...) response_assert((__VA_ARGS__), 0, "", __FILE__, __LINE__)
#define ASSERT_STATUS(response, status) response_assert(response, status, NULL, __FILE__, __LINE__)
#define ASSERT_PROBLEM(response, status, code) \
    response_assert(response, status, code, __FILE__, __LINE__)
Response response_assert(Response response, int status, const char *code, const char *file,
                         int line);

/* Lets the calls above read JSON from elsewhere, such as a command's output. */
Response response_of_json(const char *body);

/* For crowd.c: one request after another on one libcurl handle. */
typedef struct {
    CURL *curl;
    struct curl_slist *headers;
    Buffer head, body;
} Exchange;

void exchange_begin(Exchange *exchange, const Shop *shop, const Request *request);
Response exchange_end(Exchange *exchange, CURLcode result);
