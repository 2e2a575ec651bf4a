#include "base/clock.h"
#include "outbox/mail/letters.h"
#include "shop/link.h"
#include "suite.h"

static const Key secret = { { 1 } };

Suite(mail);

Test(mail, addresses_are_taken_as_people_type_them)
{
    cr_assert_str_eq(email_parse(&arena, " O'Neil+Shop@Mail.Example.COM "),
                     "o'neil+shop@mail.example.com");
    cr_assert_str_eq(email_parse(&arena, "１２３＠ｑｑ．ｃｏｍ"), "123@qq.com");
    static const char *const refused[] = {
        "",
        "ann",
        "ann@",
        "@a.test",
        "ann@test",
        "ann@a..test",
        "ann.@a.test",
        "a b@a.test",
        "a@b@a.test",
        "a@a.test,b@a.test",
        "<a@a.test>",
        "a@a.test\nb",
        "a@[127.0.0.1]",
        "a@127.0.0.1",
        "a%b.test@a.test",
        "李@a.test",
        "\xff@a.test",
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        cr_expect_null(email_parse(&arena, refused[i]), "%s", refused[i]);
}

static bool same_mailbox(const char *one, const char *other)
{
    return email_mailbox_key(&arena, &secret, one) == email_mailbox_key(&arena, &secret, other);
}

Test(mail, spellings_of_one_mailbox_share_a_key)
{
    cr_assert(same_mailbox("ann+1@a.test", "ann@a.test"));
    cr_assert(same_mailbox("a.n.n+1@googlemail.com", "ann@gmail.com"));
    cr_assert_not(same_mailbox("a.nn@a.test", "ann@a.test"));
    cr_assert_not(same_mailbox("ann@b.test", "ann@a.test"));
}

Test(mail, a_link_is_good_for_one_purpose_and_address_until_it_expires)
{
    Account account = { .id = 7, .email = { "ann@a.test", "ann@a.test" } };
    const char *link = link_issue(&arena, &secret, LINK_RESET, &account, 5000);
    cr_assert_eq(link_account_id(link), 7);
    cr_assert(link_is_good(&arena, &secret, LINK_RESET, &account, link, 4999));
    cr_assert_not(link_is_good(&arena, &secret, LINK_RESET, &account, link, 5000));
    cr_assert_not(link_is_good(&arena, &secret, LINK_CONFIRM, &account, link, 0));
    const char *prolonged = arena_printf(&arena, "7-9000%s", strrchr(link, '-'));
    cr_assert_not(link_is_good(&arena, &secret, LINK_RESET, &account, prolonged, 0));
    account.email.address = "new@a.test";
    cr_assert_not(link_is_good(&arena, &secret, LINK_RESET, &account, link, 0));
}

Test(mail, money_and_times_are_written_for_the_reader)
{
    cr_assert_str_eq(letter_money(&arena, "JPY", 1900), "JPY 1900");
    cr_assert_str_eq(letter_money(&arena, "KWD", 5), "KWD 0.005");
    int64_t instant_ms;
    cr_assert(clock_parse(STR("2030-12-31T16:15:59Z"), &instant_ms));
    cr_assert_str_eq(letter_time(&arena, instant_ms, 480), "2031-01-01 00:15 (UTC+08:00)");
    cr_assert_str_eq(letter_time(&arena, instant_ms, -210), "2030-12-31 12:45 (UTC-03:30)");
}
