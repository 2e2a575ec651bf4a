#include "http.h"

#include "scenario.h"

#include <netinet/in.h>
#include <sys/socket.h>

enum { REPLY_WAIT_MS = 60000 };

static size_t collect(char *bytes, size_t size, size_t count, void *buffer)
{
    buffer_add(buffer, (Str){ bytes, size * count });
    return size * count;
}

static struct curl_slist *list_headers(const Request *request)
{
    struct curl_slist *headers = curl_slist_append(NULL, "Expect:");
    bool has_type = false;
    for (size_t i = 0; i < REQUEST_HEADERS_MAX && request->headers[i]; i++) {
        headers = curl_slist_append(headers, request->headers[i]);
        has_type |= str_starts_with(str_of(request->headers[i]), STR("Content-Type:"));
    }
    if (!has_type)
        headers = curl_slist_append(headers, request->body ? "Content-Type: application/json"
                                                           : "Content-Type:");
    if (request->token)
        headers = curl_slist_append(headers, text("Authorization: Bearer %s", request->token));
    if (request->key)
        headers = curl_slist_append(headers, text("Idempotency-Key: %s", request->key));
    return headers;
}

void exchange_begin(Exchange *exchange, const Shop *shop, const Request *request)
{
    CURL *curl = exchange->curl;
    exchange->headers = list_headers(request);
    exchange->head = exchange->body = (Buffer){ .arena = scenario_arena() };

    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_URL, shop->url);
    curl_easy_setopt(curl, CURLOPT_REQUEST_TARGET, request->path);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)str_is(str_of(request->method), "HEAD"));
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, exchange->headers);
    curl_easy_setopt(curl, CURLOPT_INTERFACE, request->from);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)REPLY_WAIT_MS);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &exchange->head);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &exchange->body);
    if (request->body) {
        const size_t size = request->body_size ? request->body_size : strlen(request->body);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, (long)size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
    }
}

Response exchange_end(Exchange *exchange, CURLcode result)
{
    curl_slist_free_all(exchange->headers);
    exchange->headers = NULL;
    if (result != CURLE_OK)
        return (Response){ .head = "", .body = curl_easy_strerror(result), .code = "" };

    long status = 0;
    curl_off_t took_us = 0;
    curl_easy_getinfo(exchange->curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(exchange->curl, CURLINFO_TOTAL_TIME_T, &took_us);

    Response response = response_of_json(buffer_str(&exchange->body).ptr);
    response.status = (int)status;
    response.head = buffer_str(&exchange->head).ptr;
    response.body_size = exchange->body.len;
    response.took_ms = took_us / 1000;
    if (status >= 400 && response_has(response, "code"))
        response.code = response_text(response, "code");
    return response;
}

Response api_send(Shop *shop, Request request)
{
    Exchange exchange = { .curl = curl_easy_init() };
    exchange_begin(&exchange, shop, &request);
    const Response response = exchange_end(&exchange, curl_easy_perform(exchange.curl));
    curl_easy_cleanup(exchange.curl);
    return response;
}

Response api_send_patiently(Shop *shop, Request request)
{
    Response response;
    WAIT_UNTIL((response = api_send(shop, request)).status != 503);
    return response;
}

static Response send_as(Shop *shop, const char *method, Person caller, const char *path,
                        const char *body)
{
    return api_send(
        shop, (Request){ .method = method, .path = path, .token = caller.token, .body = body });
}

Response api_get(Shop *shop, Person caller, const char *path)
{
    return send_as(shop, "GET", caller, path, NULL);
}

Response api_post(Shop *shop, Person caller, const char *path, const char *body)
{
    return send_as(shop, "POST", caller, path, body);
}

Response api_put(Shop *shop, Person caller, const char *path, const char *body)
{
    return send_as(shop, "PUT", caller, path, body);
}

Response api_patch(Shop *shop, Person caller, const char *path, const char *body)
{
    return send_as(shop, "PATCH", caller, path, body);
}

Response api_delete(Shop *shop, Person caller, const char *path)
{
    return send_as(shop, "DELETE", caller, path, NULL);
}

int api_connect(Shop *shop, Str bytes)
{
    const struct sockaddr_in address = { .sin_family = AF_INET,
                                         .sin_port = htons((uint16_t)shop->port),
                                         .sin_addr = { htonl(INADDR_LOOPBACK) } };
    const int peer = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert(peer >= 0 && connect(peer, (const struct sockaddr *)&address, sizeof address) == 0);
    cr_assert_eq(send(peer, bytes.ptr, bytes.len, MSG_NOSIGNAL), (ssize_t)bytes.len);
    return peer;
}

size_t api_count_listed(Shop *shop, Person caller, const char *path)
{
    Buffer seen = { .arena = scenario_arena() };
    size_t count = 0;
    for (const char *cursor = ""; cursor;) {
        const Response page = ASSERT_OK(api_get(shop, caller, text("%s&cursor=%s", path, cursor)));
        for (size_t i = 0; i < response_count(page, "items"); i++, count++) {
            const char *id = text("<%s>", response_text(page, text("items.%zu.id", i)));
            cr_assert_null(strstr(buffer_str(&seen).ptr, id), "%s lists %s twice", path, id);
            buffer_add_text(&seen, id);
        }
        cursor = response_has(page, "next") ? response_text(page, "next") : NULL;
    }
    return count;
}
