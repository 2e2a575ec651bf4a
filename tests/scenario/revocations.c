/* The mirror of revoked tokens in Redis. */
#include "harness/harness.h"

#include "store/revocations.h"

static Error revoke(Store *store, int count, int64_t expires_at_ms)
{
    static int64_t last_nonce;
    for (int i = 0; i < count; i++)
        revocations_add_token(
            store,
            &(Token){ .account_id = 1, .nonce = last_nonce += 2, .expires_at_ms = expires_at_ms });
    return OK;
}

static void publish(Shop *shop, int count, int64_t offset_ms)
{
    Store *store = shop_store(shop);
    ASSERT_DONE(DB_WRITE(store->db, revoke(store, count, clock_now_ms() + offset_ms)));
    ASSERT_DONE(revocations_publish(store));
}

Scenario(revocations, expired_ones_are_forgotten_also_behind_many_that_last)
{
    enum { LASTING = 300, EXPIRED = 500, LATER = 20 };
    Shop *shop = shop_start((ShopOptions){ 0 });
    publish(shop, LASTING, DAY_MS);
    publish(shop, EXPIRED, -1);
    for (int i = 0; i < LATER; i++)
        publish(shop, 1, DAY_MS);
    cr_assert_str_eq(shop_redis(shop, "ZCARD", "sk:{0}:revocations"), text("%d", LASTING + LATER));
}
