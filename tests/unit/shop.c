#include "base/clock.h"
#include "shop/address.h"
#include "shop/currency.h"
#include "shop/order.h"
#include "shop/revoked.h"
#include "shop/sale.h"
#include "suite.h"

#include <sodium.h>

static const Key key = { { 1 } }, other_key = { { 2 } };

static void start_sodium(void)
{
    cr_assert_geq(sodium_init(), 0);
}

Suite(shop, .init = start_sodium);

Test(shop, an_order_id_names_its_claim_sorts_by_time_and_differs_by_buyer)
{
    const ClaimStamp stamp = { SALE_ID_MAX, CLAIMS_PER_SALE - 1, 1900000000000 };
    const OrderId id = id_format_order(&key, stamp, 7);
    ClaimStamp parsed;
    cr_assert(id_parse_order(str_of(id.text), &parsed));
    cr_assert_arr_eq(&parsed, &stamp, sizeof stamp);

    cr_assert_str_neq(id.text, id_format_order(&key, stamp, 8).text);
    cr_assert_str_lt(id.text,
                     id_format_order(&key, (ClaimStamp){ 10001, 1, stamp.at_ms + 1 }, 7).text);
    cr_assert_not(id_parse_order(STR("zzzzzzzzzzzzzzzzzzzzzzzzzzzzzz"), &parsed));
}

Test(shop, a_token_holds_until_it_expires_and_no_character_of_it_can_change)
{
    const Account account = { .id = 42, .role = ROLE_MERCHANT, .generation = 3 };
    char *text = arena_printf(&arena, "%s", token_issue(&arena, &key, &account, DAY_MS));
    Token token;
    cr_assert_eq(token_verify(&key, str_of(text), DAY_MS - 1, &token).code, ERR_NONE);
    cr_assert(token.account_id == 42 && token.role == ROLE_MERCHANT && token.generation == 3);
    cr_assert_eq(token_verify(&key, str_of(text), DAY_MS, &token).code, ERR_UNAUTHENTICATED);
    cr_assert_eq(token_verify(&other_key, str_of(text), 0, &token).code, ERR_UNAUTHENTICATED);

    for (char *at = text; *at; at++) {
        const char was = *at;
        *at = was == 'A' ? 'B' : 'A';
        cr_assert_eq(token_verify(&key, str_of(text), 0, &token).code, ERR_UNAUTHENTICATED);
        *at = was;
    }
}

Test(shop, revocations_cover_one_token_or_earlier_generations_and_are_forgotten_when_expired)
{
    Revoked revoked = { 0 };
    revoked_add(&revoked,
                (Revocation){ .account_id = 1, .generation = 2, .expires_at_ms = INT64_MAX }, 0);
    for (int64_t now_ms = 1; now_ms < 100000; now_ms++)
        revoked_add(&revoked, (Revocation){ 5, now_ms * 2 + 1, 0, now_ms + 100 }, now_ms);

    cr_assert(revoked_has(&revoked, &(Token){ .account_id = 1, .generation = 1, .nonce = 1 }));
    cr_assert_not(revoked_has(&revoked, &(Token){ .account_id = 1, .generation = 2, .nonce = 1 }));
    cr_assert(revoked_has(&revoked, &(Token){ .account_id = 5, .nonce = 99950 * 2 + 1 }));
    cr_assert_not(revoked_has(&revoked, &(Token){ .account_id = 5, .nonce = 1 }));
    cr_assert_lt(revoked.capacity, 1000);
    revoked_close(&revoked);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by `steps`.
static int most_returns_from(OrderState state, int steps)
{
    int most = 0;
    for (OrderEvent event = 0; event < EVENT_COUNT && steps; event++) {
        const Transition *row = order_transition(state, event);
        if (!row)
            continue;
        const OrderState next = row->to == ORDER_AS_BEFORE ? ORDER_PAID : row->to;
        const int returns = (row->units == UNITS_RETURN) + most_returns_from(next, steps - 1);
        most = returns > most ? returns : most;
    }
    return most;
}

Test(shop, no_path_through_the_transitions_returns_units_twice)
{
    cr_assert_eq(most_returns_from(ORDER_UNPAID, 10), 1);
}

Test(shop, all_held_differs_from_sold_out)
{
    SaleStatus status = { .sale = { .opens_at_ms = 10, .closes_at_ms = 20 },
                          .now_ms = 9,
                          .available = 1 };
    cr_assert_eq(sale_state(&status), SALE_UPCOMING);
    status.now_ms = 10;
    cr_assert_eq(sale_state(&status), SALE_OPEN);
    status.available = 0;
    cr_assert_eq(sale_state(&status), SALE_SOLD_OUT);
    status.unpaid = 1;
    cr_assert_eq(sale_state(&status), SALE_ALL_HELD);
    status.now_ms = 20;
    cr_assert_eq(sale_state(&status), SALE_CLOSED);
}

Test(shop, one_phone_and_one_place_match_however_they_are_typed)
{
    const Address a = { "A", "+86 138-0013-8000", "CN", "12 Ｈigh St., #3" };
    const Address b = { "B", "13800138000", "CN", "12 high st 3" };
    const Address c = { "C", "13800138001", "CN", "12 high st 4" };
    cr_assert_str_eq(address_phone_key(&arena, &a), address_phone_key(&arena, &b));
    cr_assert_str_eq(address_place_key(&arena, &a), address_place_key(&arena, &b));
    cr_assert_str_neq(address_phone_key(&arena, &b), address_phone_key(&arena, &c));
    cr_assert_str_neq(address_place_key(&arena, &b), address_place_key(&arena, &c));
}

Test(shop, currencies_have_their_own_minor_units)
{
    cr_assert(currency_digits("CNY") == 2 && currency_digits("JPY") == 0 &&
              currency_digits("KWD") == 3);
    cr_assert(currency_digits("usd") < 0 && currency_digits("US") < 0 && currency_digits("") < 0);
}
