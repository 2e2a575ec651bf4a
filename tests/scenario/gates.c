/* Invite lists, proofs of work, and the minimum age of an account. */
#include "harness/harness.h"
#include "harness/line.h"

#include "shop/work.h"
#include "store/accounts.h"

#include <stdlib.h>

enum { BITS = 10 };

static void assert_stopped_by(Response response, const char *gate)
{
    cr_assert_str_eq(response_text(ASSERT_PROBLEM(response, 403, "forbidden"), "gate"), gate);
}

static int64_t number_of(const char *id)
{
    return strtoll(id, NULL, 10);
}

static bool fits(const char *proof, Listing sale, Person buyer)
{
    return work_bits_for_sale(number_of(sale.id), number_of(buyer.id), proof) >= BITS;
}

/* A body whose proof is good for this sale and buyer, and not by luck for the other pair too. */
static const char *proven(Listing sale, Person buyer, Listing other_sale, Person other_buyer)
{
    for (int i = 0;; i++) {
        const char *proof = text("%d", i);
        if (fits(proof, sale, buyer) && !fits(proof, other_sale, other_buyer))
            return json("{'quantity':1,'proof':'%s'}", proof);
    }
}

Scenario(gates, only_the_invited_get_in_also_after_a_rebuild)
{
    Shop *shop = shop_start((ShopOptions){ .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':2,'invite_only':true");
    const Person ann = shop_buyer(shop), bo = shop_buyer(shop), cy = shop_buyer(shop);
    const Person merchant = shop_merchant(shop);
    const char *path = text("%s/invites", sale.path);
    assert_stopped_by(buy(shop, ann, sale), "invite");
    ASSERT_PROBLEM(api_put(shop, shop_person(shop, ROLE_MERCHANT), path, ann.name), 404,
                   "not_found");

    const Response saved = ASSERT_OK(
        api_put(shop, merchant, path, text("%s, nobody, %s, %s", ann.name, bo.name, ann.name)));
    cr_assert_eq(response_int(saved, "invited"), 2);
    cr_assert_str_eq(response_text(saved, "unknown.0"), "nobody");
    ASSERT_PROBLEM(api_put(shop, merchant, path, "nobody"), 400, "bad_input");
    ASSERT_CONTAINS(api_put(shop, merchant, path, text("%s\nname\n%s", cy.name, bo.name)).body,
                    "stands above");
    buy_unpaid(shop, ann, sale);
    assert_stopped_by(buy(shop, cy, sale), "invite");

    ASSERT_OK(api_put(shop, merchant, path, text("Town;Name\r\nOslo;%s\r\n", bo.name)));
    cr_assert_str_eq(response_text(api_get(shop, merchant, path), "items.0.name"), bo.name);
    assert_stopped_by(buy(shop, ann, sale), "invite");
    shop_empty_redis(shop);
    ASSERT_STATUS(buy_patiently(shop, bo, sale), 202);
    assert_stopped_by(enter_patiently(shop, ann, sale), "invite");
    ASSERT_STATUS(enter_patiently(shop, bo, sale), 202);

    ASSERT_OK(api_delete(shop, merchant, path));
    ASSERT_STATUS(enter_patiently(shop, cy, sale), 202);
    ASSERT_AUDIT(shop);
}

static Response sign_up(Shop *shop, const char *name, const char *proof)
{
    return api_post(shop, ANYONE, "/api/accounts",
                    json("{'name':'%s','password':'long enough','proof':'%s'}", name, proof));
}

Scenario(gates, a_proof_counts_only_for_what_it_was_made_for)
{
    Shop *shop = shop_start(
        (ShopOptions){ .settings = { "limits.sign_up_work_bits=10" }, .rules = NO_LIMITS });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1,'work_bits':%d", BITS);
    const Listing other = shop_open_sale(shop, "'price':100,'stock':1,'work_bits':%d", BITS);
    const Person ann = shop_buyer(shop), bo = shop_buyer(shop);
    cr_assert_eq(response_int(api_get(shop, ANYONE, sale.path), "work_bits"), BITS);
    assert_stopped_by(buy(shop, ann, sale), "proof");
    assert_stopped_by(api_post(shop, bo, sale.orders_path, proven(sale, ann, sale, bo)), "proof");
    assert_stopped_by(api_post(shop, ann, other.orders_path, proven(sale, ann, other, ann)),
                      "proof");
    ASSERT_STATUS(api_post(shop, ann, sale.orders_path, proven(sale, ann, sale, bo)), 202);
    assert_stopped_by(enter(shop, bo, sale), "proof");
    ASSERT_STATUS(api_post(shop, bo, enter_request(bo, sale).path, proven(sale, bo, sale, ann)),
                  202);

    cr_assert_eq(response_int(api_get(shop, ANYONE, "/api/shop"), "sign_up_work_bits"), BITS);
    const char *proof = "";
    for (int i = 0; work_bits_for_sign_up("dee", proof) < BITS; i++)
        proof = text("%d", i);
    ASSERT_PROBLEM(sign_up(shop, "dee", ""), 403, "forbidden");
    ASSERT_PROBLEM(sign_up(shop, "eve", proof), 403, "forbidden");
    ASSERT_OK(sign_up(shop, "dee", proof));
    shop_sql(shop, "UPDATE accounts SET name_key = NULL WHERE name = 'dee'");
    ASSERT_CONTAINS(ASSERT_PROBLEM(sign_up(shop, "dee", proof), 403, "forbidden").body,
                    "been used");
}

Scenario(gates, a_new_account_waits_for_the_minimum_age)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1,'min_account_age_s':3600");
    const Person young = shop_buyer(shop);
    Person old = shop_buyer(shop);
    old.token = text("%s", account_token(shop_store(shop),
                                         &(Account){ .id = number_of(old.id),
                                                     .created_at_ms = clock_now_ms() - HOUR_MS }));
    assert_stopped_by(buy(shop, young, sale), "account_age");
    ASSERT_STATUS(buy(shop, old, sale), 202);
    assert_stopped_by(enter(shop, young, sale), "account_age");
    ASSERT_STATUS(enter(shop, old, sale), 202);
}
