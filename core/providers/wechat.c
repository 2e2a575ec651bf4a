/* WeChat Pay v3, for a mainland direct merchant in public-key mode: JSAPI, H5 and Native. */
#include "providers/wechat_keys.h"
#include "providers/wire.h"

#include "base/clock.h"
#include "base/emit.h"

#include <inttypes.h>
#include <sys/param.h>

#define BEIJING_OFFSET_MS (8 * HOUR_MS)
#define ORDER_LASTS_MAX_MS (7 * DAY_MS)

enum { DESCRIPTION_SIZE_MAX = 127 };

static const struct {
    const char *path, *target;
} products[STYLE_COUNT] = {
    [STYLE_REDIRECT] = { "/v3/pay/transactions/h5", "h5_url" },
    [STYLE_QR] = { "/v3/pay/transactions/native", "code_url" },
    [STYLE_IN_APP] = { "/v3/pay/transactions/jsapi", "prepay_id" },
};

static const char *find_fault(const Settings *settings)
{
    if (!*settings->wechat_merchant_id || !*settings->wechat_app_id ||
        !*settings->wechat_certificate_serial || !*settings->wechat_public_key_id)
        return "WeChat Pay needs wechat.merchant_id, app_id, certificate_serial and public_key_id";
    if (strlen(settings->wechat_api_v3_key) != WECHAT_API_KEY_SIZE)
        return "wechat.api_v3_key must be 32 characters";
    if (strcmp(settings->shop_currency, "CNY") != 0)
        return "WeChat Pay needs a shop.currency of CNY";
    return wechat_keys_check(settings);
}

static bool is_offered(const Settings *settings)
{
    return !find_fault(settings);
}

static bool takes(const Settings *settings, int64_t amount_minor)
{
    (void)settings;
    return amount_minor > 0 && amount_minor <= INT32_MAX;
}

static const char *check(const Settings *settings, Arena *arena)
{
    (void)arena;
    return *settings->wechat_merchant_id || *settings->wechat_api_v3_key ? find_fault(settings)
                                                                         : NULL;
}

/* H5 does not work inside WeChat. A code needs a second screen, so it is the last resort. */
static CheckoutStyle style_for(const Settings *settings, const char *user_agent)
{
    if (strstr(user_agent, "MicroMessenger"))
        return *settings->wechat_app_secret ? STYLE_IN_APP : STYLE_QR;
    const bool is_phone = strstr(user_agent, "Mobile") || strstr(user_agent, "Android");
    return is_phone && settings->wechat_h5 ? STYLE_REDIRECT : STYLE_QR;
}

/* WeChat refuses characters of four bytes, such as emoji. */
static const char *description_of(Arena *arena, const char *name, const char *otherwise)
{
    Buffer kept = { .arena = arena };
    for (size_t size; *name; name += size) {
        const unsigned char first = (unsigned char)*name;
        size = first < 0x80 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
        if (kept.len + size > DESCRIPTION_SIZE_MAX)
            break;
        if (size < 4)
            buffer_add(&kept, (Str){ name, size });
    }
    return strspn(buffer_str(&kept).ptr, " ") < kept.len ? kept.ptr : otherwise;
}

static const char *beijing_time(Arena *arena, int64_t instant_ms)
{
    const TimeText shifted = clock_format(instant_ms / SECOND_MS * SECOND_MS + BEIJING_OFFSET_MS);
    return arena_printf(arena, "%.19s+08:00", shifted.text);
}

static Buffer begin_body(const Exchange *exchange)
{
    Buffer json = { .arena = exchange->arena };
    emit_object(&json, NULL);
    emit_text(&json, "out_trade_no", exchange->checkout->number);
    emit_text(&json, "notify_url",
              wire_url(json.arena, settings_public_url(exchange->settings, json.arena),
                       "/api/payments/wechat/notifications"));
    emit_object(&json, "amount");
    if (exchange->refund)
        emit_int(&json, "refund", exchange->refund->amount_minor);
    emit_int(&json, "total", exchange->checkout->amount_minor);
    emit_text(&json, "currency", "CNY");
    emit_object_end(&json);
    return json;
}

static const char *describe(const Exchange *exchange, const char *product_name, int64_t until_ms)
{
    const Checkout *checkout = exchange->checkout;
    Buffer json = begin_body(exchange);
    emit_text(&json, "appid", exchange->settings->wechat_app_id);
    emit_text(&json, "mchid", exchange->settings->wechat_merchant_id);
    emit_text(&json, "description", description_of(json.arena, product_name, checkout->order_id));
    emit_text(&json, "attach", checkout->order_id);
    emit_text(&json, "time_expire",
              beijing_time(json.arena, MIN(until_ms, exchange->now_ms + ORDER_LASTS_MAX_MS)));
    if (checkout->style == STYLE_IN_APP) {
        emit_object(&json, "payer");
        emit_text(&json, "openid", checkout->payer);
        emit_object_end(&json);
    } else if (checkout->style == STYLE_REDIRECT) {
        emit_object(&json, "scene_info");
        emit_text(&json, "payer_client_ip", checkout->payer_address);
        emit_raw(&json, "h5_info", STR("{\"type\":\"Wap\"}"));
        emit_object_end(&json);
    }
    emit_object_end(&json);
    return buffer_str(&json).ptr;
}

static HttpRequest request(const Exchange *exchange, const char *path, const char *body)
{
    Arena *arena = exchange->arena;
    const Settings *settings = exchange->settings;
    const int64_t seconds = exchange->now_ms / SECOND_MS;
    const char *nonce = payment_new_number(arena);
    const char *message =
        arena_printf(arena, "%s\n%s\n%" PRId64 "\n%s\n%s\n", body ? "POST" : "GET", path, seconds,
                     nonce, body ? body : "");
    return (HttpRequest){
        wire_url(arena, settings->wechat_base_url, path),
        body,
        { arena_printf(arena,
                       "Authorization: WECHATPAY2-SHA256-RSA2048 mchid=\"%s\",nonce_str=\"%s\","
                       "timestamp=\"%" PRId64 "\",serial_no=\"%s\",signature=\"%s\"",
                       settings->wechat_merchant_id, nonce, seconds,
                       settings->wechat_certificate_serial,
                       wechat_sign(arena, settings, str_of(message))),
          arena_printf(arena, "Wechatpay-Serial: %s", settings->wechat_public_key_id),
          "Accept: application/json", "Content-Type: application/json" },
    };
}

static HttpRequest ask_who_signed_in(const Exchange *exchange)
{
    Arena *arena = exchange->arena;
    const Settings *settings = exchange->settings;
    return (HttpRequest){ wire_url(
        arena, settings->wechat_token_base_url,
        arena_printf(arena,
                     "/sns/oauth2/access_token?appid=%s&secret=%s&code=%s"
                     "&grant_type=authorization_code",
                     wire_percent_encode(arena, settings->wechat_app_id),
                     wire_percent_encode(arena, settings->wechat_app_secret),
                     wire_percent_encode(arena, exchange->checkout->sign_in_code))) };
}

static HttpRequest ask_refund(const Exchange *exchange)
{
    Buffer json = begin_body(exchange);
    emit_text(&json, "out_refund_no", exchange->refund->number);
    emit_object_end(&json);
    return request(exchange, "/v3/refund/domestic/refunds", buffer_str(&json).ptr);
}

static HttpRequest ask(const Exchange *exchange)
{
    Arena *arena = exchange->arena;
    const Checkout *checkout = exchange->checkout;
    const char *merchant_id = exchange->settings->wechat_merchant_id;
    const char *path =
        arena_printf(arena, "/v3/pay/transactions/out-trade-no/%s", checkout->number);
    switch (exchange->step) {
    case STEP_IDENTIFY:
        return ask_who_signed_in(exchange);
    case STEP_CREATE:
        return request(exchange, products[checkout->style].path, checkout->parameters);
    case STEP_CLOSE:
        return request(exchange, arena_printf(arena, "%s/close", path),
                       arena_printf(arena, "{\"mchid\":\"%s\"}", merchant_id));
    case STEP_REFUND:
        return ask_refund(exchange);
    case STEP_FIND_REFUND:
        path = wire_percent_encode(arena, exchange->refund->number);
        return request(exchange, arena_printf(arena, "/v3/refund/domestic/refunds/%s", path), NULL);
    default:
        return request(exchange, arena_printf(arena, "%s?mchid=%s", path, merchant_id), NULL);
    }
}

static void read_transaction(const Exchange *exchange, Fields body, Buffer *reports)
{
    const Settings *settings = exchange->settings;
    const Fields amount = fields_object(body, "amount");
    const char *state = wire_text(body, "trade_state");
    *BUFFER_PUSH(reports, Report) = (Report){
        TOPIC_PAYMENT,
        wire_is_among(state, "SUCCESS REFUND") ? STATUS_SUCCEEDED
        : wire_is_among(state, "CLOSED")       ? STATUS_ENDED
                                               : STATUS_OPEN,
        .number = wire_text(body, "out_trade_no"),
        .transaction_id = wire_text(body, "transaction_id"),
        .order_id = wire_text(body, "attach"),
        .amount_minor = wire_amount(amount, "total"), /* Not payer_total, which coupons lower. */
        .currency = wire_text(amount, "currency"),
        .foreign = !str_is(str_of(wire_text(body, "mchid")), settings->wechat_merchant_id) ||
                   !str_is(str_of(wire_text(body, "appid")), settings->wechat_app_id),
    };
}

static void read_refund(const Exchange *exchange, Fields body, const char *status_key,
                        Buffer *reports)
{
    const char *status = wire_text(body, status_key), *merchant_id = wire_text(body, "mchid");
    *BUFFER_PUSH(reports, Report) = (Report){
        TOPIC_REFUND,
        wire_is_among(status, "SUCCESS")    ? STATUS_SUCCEEDED
        : wire_is_among(status, "CLOSED")   ? STATUS_ENDED
        : wire_is_among(status, "ABNORMAL") ? STATUS_ABNORMAL
                                            : STATUS_OPEN,
        .number = wire_text(body, "out_refund_no"),
        .provider_id = wire_text(body, "refund_id"),
        .transaction_id = wire_text(body, "transaction_id"),
        .amount_minor = wire_amount(fields_object(body, "amount"), "refund"),
        .foreign = merchant_id && strcmp(merchant_id, exchange->settings->wechat_merchant_id) != 0,
    };
}

static void read_sign_in(const Exchange *exchange, Fields body, Answer *answer)
{
    enum { BUSY = -1, CODE_INVALID = 40029, CODE_USED = 40163 };
    const int64_t error = fields_int_or(body, "errcode", BUSY, INT32_MAX, 0);
    const bool is_snapshot = wire_amount(body, "is_snapshotuser");
    answer->payer = is_snapshot ? NULL : wire_text(body, "openid");
    if (answer->payer || is_snapshot || error == CODE_INVALID || error == CODE_USED)
        return;
    answer->kind = error > 0 ? ANSWER_REFUSED : ANSWER_NONE;
    if (error)
        answer->problem =
            arena_printf(exchange->arena,
                         "WeChat's sign-in gave error %" PRId64 ": check wechat.app_secret", error);
}

static void read_success(const Exchange *exchange, Fields body, Answer *answer)
{
    const Checkout *checkout = exchange->checkout;
    if (exchange->step == STEP_CREATE) {
        answer->target = wire_text(body, products[checkout->style].target);
        if (answer->target && checkout->style == STYLE_REDIRECT)
            answer->target = arena_printf(
                exchange->arena, "%s&redirect_url=%s", answer->target,
                wire_percent_encode(exchange->arena,
                                    wire_order_url(exchange, checkout->order_id, "&returned=1")));
    } else if (exchange->step == STEP_CLOSE) {
        *BUFFER_PUSH(&answer->reports, Report) =
            (Report){ TOPIC_PAYMENT, STATUS_ENDED, checkout->number };
    } else if (exchange->step == STEP_QUERY) {
        read_transaction(exchange, body, &answer->reports);
    } else {
        read_refund(exchange, body, "status", &answer->reports);
    }
}

/* Failures are not verified, so none of them settles anything. */
static void read_failure(const Exchange *exchange, int status, Fields body, Answer *answer)
{
    const char *code = wire_text(body, "code");
    if (exchange->step == STEP_FIND_REFUND && wire_is_among(code, "RESOURCE_NOT_EXISTS"))
        return;
    const bool passes =
        status >= 500 || status == 429 || status == 202 || wire_is_among(code, "FREQUENCY_LIMITED");
    answer->kind = passes ? ANSWER_NONE : ANSWER_REFUSED;
    if (code)
        answer->problem = arena_printf(exchange->arena, "WeChat Pay: %s %s", code,
                                       str_of(wire_text(body, "message")).ptr);
}

static void read_reply(const Exchange *exchange, const HttpMessage *reply, Answer *answer)
{
    const Fields body = fields_open(exchange->arena, reply->body);
    if (exchange->step == STEP_IDENTIFY)
        read_sign_in(exchange, body, answer);
    else if (reply->status != 200 && reply->status != 204)
        read_failure(exchange, reply->status, body, answer);
    else if (wechat_verify(exchange->arena, exchange->settings, reply, exchange->now_ms))
        read_success(exchange, body, answer);
    else
        *answer = (Answer){ ANSWER_NONE, "WeChat Pay's answer fails verification: check"
                                         " wechat.public_key, its id, and the clock" };
    fields_close(body);
}

static Error read_notification(const Exchange *exchange, const HttpMessage *message,
                               Buffer *reports)
{
    Arena *arena = exchange->arena;
    if (!wechat_verify(arena, exchange->settings, message, exchange->now_ms))
        return fail(ERR_BAD_INPUT, "Wechatpay-Signature is wrong, or its time is not ours");

    const Fields event = fields_open(arena, message->body);
    const Fields resource = fields_object(event, "resource");
    const Str type = str_of(wire_text(event, "event_type"));
    Str plain;
    const bool opens = wechat_decrypt(arena, exchange->settings->wechat_api_v3_key,
                                      str_of(wire_text(resource, "nonce")),
                                      str_of(wire_text(resource, "associated_data")),
                                      str_of(wire_text(resource, "ciphertext")), &plain);
    fields_close(event);
    if (!opens)
        return fail(ERR_UNAVAILABLE, "the resource does not open with wechat.api_v3_key");

    const Fields body = fields_open(arena, plain);
    if (str_starts_with(type, STR("TRANSACTION.")))
        read_transaction(exchange, body, reports);
    else if (str_starts_with(type, STR("REFUND.")))
        read_refund(exchange, body, "refund_status", reports);
    fields_close(body);
    return OK;
}

static const char *sign_in_url(const Exchange *exchange, const char *order_id, const char *state)
{
    Arena *arena = exchange->arena;
    return wire_url(arena, exchange->settings->wechat_authorize_base_url,
                    arena_printf(arena,
                                 "/connect/oauth2/authorize?appid=%s&redirect_uri=%s"
                                 "&response_type=code&scope=snsapi_base&state=%s#wechat_redirect",
                                 wire_percent_encode(arena, exchange->settings->wechat_app_id),
                                 wire_percent_encode(arena, wire_order_url(exchange, order_id, "")),
                                 state));
}

static void emit_for_app(const Exchange *exchange, Buffer *json)
{
    Arena *arena = exchange->arena;
    const char *app_id = exchange->settings->wechat_app_id, *nonce = payment_new_number(arena);
    const char *seconds = str_from_int(arena, exchange->now_ms / SECOND_MS).ptr;
    const char *package = arena_printf(arena, "prepay_id=%s", exchange->checkout->target);
    const char *message = arena_printf(arena, "%s\n%s\n%s\n%s\n", app_id, seconds, nonce, package);
    emit_text(json, "appId", app_id);
    emit_text(json, "timeStamp", seconds);
    emit_text(json, "nonceStr", nonce);
    emit_text(json, "package", package);
    emit_text(json, "signType", "RSA");
    emit_text(json, "paySign", wechat_sign(arena, exchange->settings, str_of(message)));
}

const Provider wechat_provider = {
    "wechat",
    is_offered,
    takes,
    .check = check,
    .style_for = style_for,
    /* They last five minutes and two hours. */
    .target_lasts_ms = { [STYLE_REDIRECT] = 4 * MINUTE_MS,
                         [STYLE_QR] = 110 * MINUTE_MS,
                         [STYLE_IN_APP] = 110 * MINUTE_MS },
    .describe = describe,
    .ask = ask,
    .read = read_reply,
    .read_notification = read_notification,
    .sign_in_url = sign_in_url,
    .emit_for_app = emit_for_app,
};
