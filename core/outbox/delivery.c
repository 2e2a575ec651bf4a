#include "outbox/delivery.h"

#include "base/clock.h"

#include <stdlib.h>

enum { CONNECT_TIMEOUT_MS = 5000, REPLY_SIZE_MAX = 1024 * 1024, RETRY_AFTER_MAX_S = 3600 };

/* What passes the bound is dropped: a talkative receiver has still taken the call. */
static size_t receive(char *bytes, size_t size, size_t count, void *context)
{
    Buffer *received = context;
    if (received->len + size * count <= REPLY_SIZE_MAX)
        buffer_add(received, (Str){ bytes, size * count });
    return size * count;
}

static const char *keep(Delivery *delivery, const char *text)
{
    return text ? arena_copy(&delivery->arena, text, strlen(text)) : NULL;
}

Delivery *delivery_open(const OutboxRow *row)
{
    Delivery *delivery = malloc(sizeof *delivery);
    CURL *curl = curl_easy_init();
    INVARIANT(delivery != NULL && curl != NULL);
    *delivery = (Delivery){ .row = *row, .curl = curl, .received.arena = &delivery->arena };
    delivery->row.channel = keep(delivery, row->channel);
    delivery->row.kind = keep(delivery, row->kind);
    delivery->row.payload = keep(delivery, row->payload);

    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)DELIVERY_TIMEOUT_MS);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "seckill/" SECKILL_VERSION);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &delivery->received);
    return delivery;
}

void delivery_close(Delivery *delivery)
{
    curl_easy_cleanup(delivery->curl);
    curl_slist_free_all(delivery->list);
    arena_close(&delivery->arena);
    free(delivery);
}

Ruling delivery_send_http(Delivery *delivery, const HttpRequest *request)
{
    for (size_t i = 0; i < HTTP_HEADERS_MAX; i++) {
        if (request->headers[i])
            delivery->list = curl_slist_append(delivery->list, request->headers[i]);
    }
    curl_easy_setopt(delivery->curl, CURLOPT_HTTPHEADER, delivery->list);
    curl_easy_setopt(delivery->curl, CURLOPT_URL, request->url);
    if (request->body)
        curl_easy_setopt(delivery->curl, CURLOPT_COPYPOSTFIELDS, request->body);
    return (Ruling){ RULING_SEND };
}

static const char *find_header(void *source, const char *name)
{
    Delivery *delivery = source;
    struct curl_header *header;
    return curl_easy_header(delivery->curl, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK
               ? keep(delivery, header->value)
               : NULL;
}

HttpMessage delivery_reply(Delivery *delivery)
{
    long status = 0;
    if (delivery->result == CURLE_OK)
        curl_easy_getinfo(delivery->curl, CURLINFO_RESPONSE_CODE, &status);
    return (HttpMessage){ (int)status, buffer_str(&delivery->received), find_header, delivery };
}

Ruling delivery_retry(Delivery *delivery)
{
    if (delivery->result != CURLE_OK)
        return (Ruling){ RULING_RETRY, curl_easy_strerror(delivery->result) };
    curl_off_t wait_s = 0;
    curl_easy_getinfo(delivery->curl, CURLINFO_RETRY_AFTER, &wait_s);
    wait_s = wait_s < 0 ? 0 : wait_s > RETRY_AFTER_MAX_S ? RETRY_AFTER_MAX_S : wait_s;
    return (Ruling){
        RULING_RETRY,
        arena_printf(&delivery->arena, "The answer had status %d", delivery_reply(delivery).status),
        wait_s * SECOND_MS,
    };
}
