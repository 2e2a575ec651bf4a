/* The audit can fail, and says where. */
#include "harness/harness.h"

static void assert_audit_names(Shop *shop, Listing sale)
{
    const Outcome audit = shop_command(shop, NULL, "audit");
    cr_assert_eq(audit.status, 1, "%s", audit.out);
    ASSERT_CONTAINS(audit.out, sale.id);
}

Scenario(audit, names_the_sale_after_each_kind_of_tampering)
{
    static const struct {
        const char *change, *undo;
    } cases[] = {
        { "UPDATE options SET stock = 2", "UPDATE options SET stock = 5" },
        { "UPDATE options SET stock = 6", "UPDATE options SET stock = 5" },
        { "UPDATE options SET held = 2", "UPDATE options SET held = 3" },
        { "UPDATE orders SET quantity = 2", "UPDATE orders SET quantity = 1" },
        { "UPDATE orders SET state = 'cancelled'", "UPDATE orders SET state = 'unpaid'" },
        { "UPDATE orders SET buyer_id = 2", "UPDATE orders SET buyer_id = 1 + ref % 10" },
        { "DELETE FROM orders WHERE buyer_id = 2", NULL },
    };
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':5,'per_buyer':1");
    for (int i = 0; i < 3; i++)
        buy_unpaid(shop, shop_buyer(shop), sale);
    shop_wait_until_drained(shop);
    shop_pause_worker(shop);

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ASSERT_AUDIT(shop);
        shop_sql(shop, "%s", cases[i].change);
        assert_audit_names(shop, sale);
        if (cases[i].undo)
            shop_sql(shop, "%s", cases[i].undo);
    }
}

Scenario(audit, finds_a_claim_that_was_taken_out_of_its_list)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':5");
    shop_pause_worker(shop);
    ASSERT_STATUS(buy(shop, shop_buyer(shop), sale), 202);
    ASSERT_AUDIT(shop);

    cr_assert_str_eq(shop_redis(shop, "DEL", shop_redis(shop, "KEYS", "*:queue:*")), "1");
    assert_audit_names(shop, sale);
}

Scenario(audit, checks_the_records_of_a_stopped_shop)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':1");
    buy_unpaid(shop, shop_buyer(shop), sale);
    shop_stop(shop);

    ASSERT_AUDIT(shop);
    shop_sql(shop, "UPDATE orders SET quantity = 2");
    assert_audit_names(shop, sale);
}
