/* Decides, at the moment of sending, whether a mail is still true and to whom it goes. */
#include "base/clock.h"
#include "outbox/channel.h"
#include "outbox/mail/smtp.h"
#include "store/accounts.h"
#include "store/emails.h"
#include "store/orders.h"
#include "store/shipments.h"

#include <inttypes.h>

enum { CONNECTIONS = 3 }; /* Many mail servers allow a sender no more. */

#define PATIENCE_MS (3 * DAY_MS)

static const Ruling dropped = { RULING_DONE };

static int64_t number_in(const OutboxRow *row)
{
    int64_t number;
    return str_to_int(str_of(row->payload), &number) ? number : 0;
}

static Ruling send_link(Store *store, Delivery *delivery, LinkPurpose purpose,
                        const Account *account)
{
    Arena *arena = store->arena;
    const int64_t expires_at_ms = delivery->row.created_at_ms + link_lifetime_ms(purpose);
    if (account->banned || store->now_ms >= expires_at_ms)
        return dropped;

    /* After the #, the secret reaches no log and no Referer. */
    const bool confirms = purpose == LINK_CONFIRM;
    const char *url =
        arena_printf(arena, "%s/%s#token=%s", settings_public_url(&store->settings, arena),
                     confirms ? "confirm" : "reset",
                     link_issue(arena, &store->secret, purpose, account, expires_at_ms));
    const Blank blanks[] = { { "link", url }, { "name", account->name }, { 0 } };
    return smtp_prepare(store, delivery, confirms ? account->email.pending : account->email.address,
                        letter_write(arena, delivery->row.kind, account->email.language, blanks));
}

static Ruling prepare_confirmation(Store *store, Delivery *delivery)
{
    Account account;
    if (account_load(store, delivery->row.subject, &account).code || !account.email.pending ||
        emails_key(store, account.email.pending) != number_in(&delivery->row))
        return dropped;
    return send_link(store, delivery, LINK_CONFIRM, &account);
}

static Ruling prepare_reset(Store *store, Delivery *delivery)
{
    Account account;
    if (!emails_find_account(store, number_in(&delivery->row), &account) ||
        !account.signs_in_by_name)
        return dropped;
    return send_link(store, delivery, LINK_RESET, &account);
}

static bool is_stale(const char *kind, const Order *order, int64_t now_ms)
{
    if (strcmp(kind, MAIL_WON) == 0)
        return order->state != ORDER_UNPAID || now_ms >= order->pay_by_ms;
    return strcmp(kind, MAIL_WON_AND_PAID) == 0 && !order_was_paid(order->state);
}

static const char *goods_of(Arena *arena, const Order *order)
{
    const char *option = str_of(order->option_label).ptr;
    return arena_printf(arena, "%s%s%s × %" PRId64, order->product_name, *option ? ", " : "",
                        option, order->quantity);
}

static Ruling prepare_news(Store *store, Delivery *delivery)
{
    const OutboxRow *row = &delivery->row;
    Order order;
    Account buyer;
    if (order_load(store, row->order_ref, &order).code ||
        is_stale(row->kind, &order, store->now_ms) ||
        account_load(store, order.buyer_id, &buyer).code || !buyer.email.address)
        return dropped;

    Arena *arena = store->arena;
    const char *currency = store->settings.shop_currency;
    Shipment shipment;
    shipment_of_order(store, order.ref, &shipment);
    const Blank blanks[] = {
        { "order", order.id },
        { "link", arena_printf(arena, "%s/order?id=%s",
                               settings_public_url(&store->settings, arena), order.id) },
        { "goods", goods_of(arena, &order) },
        { "total", letter_money(arena, currency, order.total_minor) },
        { "amount", letter_money(arena, currency, number_in(row)) },
        { "pay_by", letter_time(arena, order.pay_by_ms, buyer.email.utc_offset_min) },
        { "carrier", shipment.carrier },
        { "tracking", shipment.tracking },
        { 0 },
    };
    return smtp_prepare(store, delivery, buyer.email.address,
                        letter_write(arena, row->kind, buyer.email.language, blanks));
}

static int64_t pace(const Settings *settings)
{
    return emails_are_on(settings) ? settings->mail_per_second : 0;
}

static const OutboxKind kinds[] = {
    { MAIL_CONFIRM, prepare_confirmation, smtp_conclude },
    { MAIL_RESET, prepare_reset, smtp_conclude },
    { MAIL_WON, prepare_news, smtp_conclude },
    { MAIL_WON_AND_PAID, prepare_news, smtp_conclude },
    { MAIL_SHIPPED, prepare_news, smtp_conclude },
    { MAIL_REFUNDED, prepare_news, smtp_conclude },
    { MAIL_PARTLY_REFUNDED, prepare_news, smtp_conclude },
    { MAIL_STRAY_REFUNDED, prepare_news, smtp_conclude },
    { 0 },
};

const Channel mail_channel = { CHANNEL_MAIL, pace, CONNECTIONS, PATIENCE_MS, kinds };
