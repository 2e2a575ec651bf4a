/* Posts each happening of an order to the operator's URL, signed as Standard Webhooks has it. */
#include "outbox/webhook.h"

#include "base/base64.h"
#include "base/clock.h"
#include "outbox/channel.h"
#include "shop/order_view.h"
#include "store/addresses.h"
#include "store/announce.h"
#include "store/shipments.h"

#include <inttypes.h>
#include <sodium.h>

enum { SECRET_SIZE_MIN = 24, CALLS_AT_ONCE = 32 };

#define PATIENCE_MS (3 * DAY_MS)

static Str signing_key(const Settings *settings, Arena *arena)
{
    Str secret = str_of(settings->webhook_secret);
    if (str_starts_with(secret, STR("whsec_")))
        str_cut(&secret, '_');
    return base64_decode(arena, secret);
}

const char *webhook_check(const Settings *settings, Arena *arena)
{
    const Str url = str_of(settings->webhook_url);
    if (!url.len)
        return NULL;
    if (!str_starts_with(url, STR("https://")) && !str_starts_with(url, STR("http://")))
        return "webhook.url must start with https:// or http://";
    if (signing_key(settings, arena).len < SECRET_SIZE_MIN)
        return "webhook.secret must be whsec_ and then 24 or more bytes in base64, such as "
               "`openssl rand -base64 32` prints";
    return NULL;
}

static void emit_delivery_details(Store *store, Buffer *json, const Order *order)
{
    Address address;
    order_view_address(json, address_of_order(store, order->ref, &address) ? &address : NULL);

    Shipment shipment;
    const bool is_shipped =
        order->state >= ORDER_SHIPPED && shipment_of_order(store, order->ref, &shipment);
    order_view_shipment(json, is_shipped ? &shipment : NULL);
}

static const char *body_of(Store *store, const Announcement *announcement, int64_t at_ms)
{
    const Order *order = &announcement->order;
    Buffer json = { .arena = store->arena };
    emit_object(&json, NULL);
    emit_text(&json, "type", arena_printf(store->arena, "order.%s", announcement->event));
    emit_time(&json, "timestamp", at_ms);
    emit_object(&json, "data");
    order_view(&json, order, true);
    emit_id(&json, "merchant_id", order->merchant_id);
    emit_id(&json, "option_id", id_of_option(order->sale_id, order->option));
    emit_text(&json, "currency", store->settings.shop_currency);
    emit_text(&json, "paid_with", order_was_paid(order->state) ? order->paid_with : NULL);
    emit_delivery_details(store, &json, order);
    emit_text(&json, "note", announcement->note);
    emit_int_or_null(&json, "amount", announcement->amount_minor);
    emit_object_end(&json);
    emit_object_end(&json);
    return buffer_str(&json).ptr;
}

static const char *sign(Arena *arena, Str key, Str content)
{
    crypto_auth_hmacsha256_state state;
    unsigned char mac[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_init(&state, (const unsigned char *)key.ptr, key.len);
    crypto_auth_hmacsha256_update(&state, (const unsigned char *)content.ptr, content.len);
    crypto_auth_hmacsha256_final(&state, mac);
    return base64_encode(arena, (Str){ (const char *)mac, sizeof mac });
}

static Ruling prepare(Store *store, Delivery *delivery)
{
    Arena *arena = store->arena;
    const OutboxRow *row = &delivery->row;
    Announcement announcement;
    const char *problem = webhook_check(&store->settings, arena);
    if (problem || (problem = announcement_load(store, row, &announcement).detail))
        return (Ruling){ RULING_STUCK, problem };

    /* With the time in it, an id does not repeat after a restore from a backup. */
    const char *id = arena_printf(arena, "msg_%" PRId64 "_%" PRId64, row->created_at_ms, row->id);
    const char *now_s = str_from_int(arena, store->now_ms / SECOND_MS).ptr;
    const char *body = body_of(store, &announcement, row->created_at_ms);
    const char *signature = sign(arena, signing_key(&store->settings, arena),
                                 str_of(arena_printf(arena, "%s.%s.%s", id, now_s, body)));
    const HttpRequest request = {
        store->settings.webhook_url,
        body,
        {
            "Content-Type: application/json",
            arena_printf(arena, "webhook-id: %s", id),
            arena_printf(arena, "webhook-timestamp: %s", now_s),
            arena_printf(arena, "webhook-signature: v1,%s", signature),
        },
    };
    return delivery_send_http(delivery, &request);
}

static Ruling conclude(Store *store, Delivery *delivery)
{
    (void)store;
    const HttpMessage reply = delivery_reply(delivery);
    return http_succeeded(&reply) ? (Ruling){ RULING_DONE } : delivery_retry(delivery);
}

static int64_t pace(const Settings *settings)
{
    return *settings->webhook_url ? settings->webhook_per_second : 0;
}

static const OutboxKind kinds[] = { { KIND_ORDER_EVENT, prepare, conclude }, { 0 } };

const Channel webhook_channel = { CHANNEL_WEBHOOK, pace, CALLS_AT_ONCE, PATIENCE_MS, kinds };
