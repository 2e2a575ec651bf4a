#include "response.h"

#include "base/clock.h"

static const char json_type[] = "application/json";
static const char problem_type[] = "application/problem+json";

Response response_new(Arena *arena)
{
    return (Response){ .headers.arena = arena, .body.arena = arena, .began_ms = clock_steady_ms() };
}

static void add_header(Buffer *headers, Str name, Str value)
{
    buffer_add(headers, name);
    buffer_add(headers, STR(": "));
    buffer_add(headers, value);
    buffer_add(headers, STR("\r\n"));
}

void response_header(Response *response, const char *name, const char *value)
{
    INVARIANT(!strpbrk(value, "\r\n"));
    add_header(&response->headers, str_of(name), str_of(value));
}

Buffer *response_body(Response *response, int status, const char *content_type)
{
    response->status = status;
    response->content_type = content_type;
    response->body = (Buffer){ .arena = response->body.arena };
    return &response->body;
}

Buffer *response_json(Response *response, int status)
{
    emit_object(response_body(response, status, json_type), NULL);
    return &response->body;
}

void response_created(Response *response, int64_t id)
{
    emit_id(response_json(response, 201), "id", id);
}

void response_emit_problem(Buffer *json, Error error)
{
    emit_int(json, "status", error_rows[error.code].status);
    emit_text(json, "code", error_rows[error.code].name);
    emit_text(json, "detail", error.detail);
}

void response_fail(Response *response, Error error)
{
    INVARIANT(error.code > ERR_NONE && error.code < ERROR_COUNT);
    const int status = error_rows[error.code].status;
    response_emit_problem(response_json(response, status), error);
    response->content_type = problem_type;
    if (status == 503 || status == 429)
        response->retry_after_s = response->retry_after_s ? response->retry_after_s : 1;
    if (status == 401)
        response_header(response, "WWW-Authenticate", "Bearer");
}

static const char *reason_phrase(int status)
{
    static const char *const phrases[] = {
        [200] = " OK\r\n",
        [201] = " Created\r\n",
        [202] = " Accepted\r\n",
        [204] = " No Content\r\n",
        [303] = " See Other\r\n",
        [400] = " Bad Request\r\n",
        [401] = " Unauthorized\r\n",
        [403] = " Forbidden\r\n",
        [404] = " Not Found\r\n",
        [409] = " Conflict\r\n",
        [413] = " Content Too Large\r\n",
        [422] = " Unprocessable Content\r\n",
        [429] = " Too Many Requests\r\n",
        [503] = " Service Unavailable\r\n",
    };
    return (size_t)status < COUNT_OF(phrases) && phrases[status] ? phrases[status] : " Other\r\n";
}

static void send_head(Response *response, Connection *connection, bool is_whole)
{
    Buffer *headers = &response->headers;
    Arena *arena = headers->arena;
    const int status = response->status ? response->status : 204;
    buffer_add(headers, STR("Status: "));
    buffer_add_int(headers, status);
    buffer_add_text(headers, reason_phrase(status));
    if (response->content_type)
        add_header(headers, STR("Content-Type"), str_of(response->content_type));
    if (is_whole && status != 204)
        add_header(headers, STR("Content-Length"),
                   str_from_int(arena, (int64_t)response->body.len));
    if (response->retry_after_s)
        add_header(headers, STR("Retry-After"), str_from_int(arena, response->retry_after_s));
    if (status >= 400 && response->request_id)
        add_header(headers, STR("X-Request-Id"), str_of(response->request_id));
    buffer_add(headers, STR("\r\n"));
    connection_write(connection, buffer_str(headers));
    response->head_sent = true;
}

bool response_flush(Response *response, Connection *connection)
{
    if (!response->head_sent)
        send_head(response, connection, false);
    const bool written = connection_write(connection, buffer_str(&response->body));
    response->body = (Buffer){ .arena = response->body.arena };
    return written;
}

void response_send(Response *response, Connection *connection)
{
    if (response->content_type == json_type || response->content_type == problem_type)
        emit_object_end(&response->body);
    if (!response->head_sent)
        send_head(response, connection, true);
    connection_write(connection, buffer_str(&response->body));
    connection_finish(connection);
}
