#include "outbox/mail/letters.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "shop/currency.h"
#include "store/emails.h"

#include <inttypes.h>
#include <stdlib.h>

#define ORDER_EN "\n\n{goods}\nOrder {order}\n{link}"
#define ORDER_ZH "\n\n{goods}\n订单号：{order}\n{link}"

// clang-format off
static const struct {
    const char *kind;
    Letter letters[LANGUAGE_COUNT];
} texts[] = {
    { MAIL_CONFIRM, {
        { "Confirm your address",
          "To use this address for your account, open this link within 24 hours:\n\n{link}\n\n"
          "If you did not ask for this, ignore this mail." },
        { "请确认你的邮箱",
          "如需将此邮箱绑定到你的账户，请在 24 小时内打开以下链接：\n\n{link}\n\n"
          "如非本人操作，请忽略此邮件。" } } },
    { MAIL_RESET, {
        { "Reset your password",
          "To choose a new password, open this link within an hour:\n\n{link}\n\n"
          "You sign in as: {name}\n\n"
          "If you did not ask for this, ignore this mail. Your password stays as it is." },
        { "重置密码",
          "如需设置新密码，请在 1 小时内打开以下链接：\n\n{link}\n\n"
          "你的用户名：{name}\n\n"
          "如非本人操作，请忽略此邮件，密码不会改变。" } } },
    { MAIL_WON, {
        { "You won: please pay in time",
          "It is yours if you pay {total} by {pay_by}.\nAfter that it goes to somebody else." ORDER_EN },
        { "抢购成功，请及时付款",
          "请在 {pay_by} 前支付 {total}。\n逾期未付款，订单将自动取消。" ORDER_ZH } } },
    { MAIL_WON_AND_PAID, {
        { "You won",
          "It is yours, and there is nothing more to pay. The total was {total}." ORDER_EN },
        { "抢购成功",
          "你已抢到，无需再付款。订单金额：{total}。" ORDER_ZH } } },
    { MAIL_SHIPPED, {
        { "Your order has been shipped",
          "Your order is on its way.\n\nCarrier: {carrier}\nTracking number: {tracking}" ORDER_EN },
        { "你的订单已发货",
          "你的订单已发出。\n\n快递公司：{carrier}\n运单号：{tracking}" ORDER_ZH } } },
    { MAIL_REFUNDED, {
        { "Your order has been refunded",
          "Your order has been refunded. In all, {amount} has gone back the way you paid." ORDER_EN },
        { "你的订单已退款",
          "你的订单已退款，共 {amount} 已原路退回。" ORDER_ZH } } },
    { MAIL_PARTLY_REFUNDED, {
        { "Part of your order is being refunded",
          "{amount} of the {total} is going back the way you paid." ORDER_EN },
        { "你的订单正在部分退款",
          "订单金额 {total} 中的 {amount} 将原路退回。" ORDER_ZH } } },
    { MAIL_STRAY_REFUNDED, {
        { "Your payment has been refunded",
          "A payment of {amount} came after the order had ended or been paid.\n"
          "It has gone back the way you paid." ORDER_EN },
        { "你的付款已退回",
          "一笔 {amount} 的付款到账时，订单已结束或已支付，该款项已原路退回。" ORDER_ZH } } },
};
// clang-format on

/* In one pass, so that braces in a value stay as they are. */
static void fill(Buffer *body, Str text, const Blank *blanks)
{
    for (buffer_add(body, str_cut(&text, '{')); text.len; buffer_add(body, str_cut(&text, '{'))) {
        const Str name = str_cut(&text, '}');
        const Blank *blank = blanks;
        while (blank->name && !str_is(name, blank->name))
            blank++;
        INVARIANT(blank->name != NULL);
        buffer_add(body, str_of(blank->value));
    }
}

Letter letter_write(Arena *arena, const char *kind, Language language, const Blank *blanks)
{
    size_t i = 0;
    while (i < COUNT_OF(texts) && strcmp(texts[i].kind, kind) != 0)
        i++;
    INVARIANT(i < COUNT_OF(texts));
    const Letter text = texts[i].letters[language];
    Buffer body = { .arena = arena };
    fill(&body, str_of(text.body), blanks);
    return (Letter){ text.subject, buffer_str(&body).ptr };
}

const char *letter_money(Arena *arena, const char *currency, int64_t amount_minor)
{
    const int decimals = currency_digits(currency);
    const Str digits = str_of(arena_printf(arena, "%0*" PRId64, decimals + 1, amount_minor));
    const int whole = (int)digits.len - decimals;
    return arena_printf(arena, "%s %.*s%s%s", currency, whole, digits.ptr, decimals ? "." : "",
                        digits.ptr + whole);
}

const char *letter_time(Arena *arena, int64_t instant_ms, int64_t utc_offset_min)
{
    const TimeText wall = clock_format(instant_ms + utc_offset_min * MINUTE_MS);
    const int minutes = abs((int)utc_offset_min);
    return arena_printf(arena, "%.10s %.5s (UTC%c%02d:%02d)", wall.text, strchr(wall.text, 'T') + 1,
                        utc_offset_min < 0 ? '-' : '+', minutes / 60, minutes % 60);
}
