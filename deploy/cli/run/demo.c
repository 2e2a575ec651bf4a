#include "run/demo.h"

#include "base/clock.h"
#include "store/accounts.h"
#include "store/ledger.h"
#include "store/products.h"
#include "store/sales.h"

#include <sodium.h>
#include <stdio.h>

enum { PASSWORD_RANDOM_SIZE = 8, DEMO_OPTIONS_MAX = 4, BUYER_BALANCE_MINOR = 100000 };

typedef struct {
    const char *name, *description;
    int64_t opens_in_s;
    Sale terms;
    SaleOption options[DEMO_OPTIONS_MAX];
} DemoProduct;

static const DemoProduct demo_products[] = {
    {
        .name = "Enamel mug",
        .description = "Holds 350 ml. An ordinary listing, with no opening time and no cap.",
        .terms = { .price_minor = 1400, .shipping_fee_minor = 400 },
        .options = { { .label = "", .stock = 1000 } },
    },
    {
        .name = "Trail runners, first edition",
        .description = "A hundred pairs in four sizes, and **one pair each**. Be here on time.",
        .opens_in_s = 120,
        .terms = { .price_minor = 7900, .list_price_minor = 15900, .per_buyer = 1 },
        .options = { { .label = "EU 38", .stock = 20 },
                     { .label = "EU 40", .stock = 30 },
                     { .label = "EU 42", .stock = 30 },
                     { .label = "EU 44", .stock = 20 } },
    },
    {
        .name = "Wireless headphones",
        .description = "Forty hours on one charge. Half price while they last, two for each buyer.",
        .terms = { .price_minor = 9900, .list_price_minor = 19800, .per_buyer = 2 },
        .options = { { .label = "Black", .stock = 300 }, { .label = "Sand", .stock = 200 } },
    },
};

static Error add_product(Store *store, DemoProduct demo, int64_t merchant_id)
{
    Product product = { .merchant_id = merchant_id,
                        .name = demo.name,
                        .description = demo.description,
                        .listed = true };
    TRY(product_create(store, &product));

    Sale sale = demo.terms;
    sale.pay_within_s = PAY_WITHIN_DEFAULT_S;
    if (demo.opens_in_s)
        sale.opens_at_ms = (store->now_ms / SECOND_MS + demo.opens_in_s) * SECOND_MS;
    sale.options = demo.options;
    while (sale.option_count < DEMO_OPTIONS_MAX && demo.options[sale.option_count].label)
        sale.option_count++;
    return sale_create(store, product.id, &sale);
}

static Error add_account(Store *store, Role role, Account *account, Buffer *announcement)
{
    char random[PASSWORD_RANDOM_SIZE];
    randombytes_buf(random, sizeof random);
    const char *password = str_to_hex(store->arena, (Str){ random, sizeof random });

    *account = (Account){ .name = role_names[role], .role = role };
    buffer_printf(announcement, "  %-9s %s\n", account->name, password);
    TRY(password_hash(store->arena, password, &account->password_hash));
    return account_create(store, account);
}

static Error add_everything(Store *store, Buffer *announcement)
{
    if (accounts_exist(store))
        return OK;

    Account accounts[ROLE_COUNT];
    buffer_add_text(announcement, "Demo accounts and their passwords, shown only this once:\n");
    for (Role role = 0; role < ROLE_COUNT; role++)
        TRY(add_account(store, role, &accounts[role], announcement));
    for (size_t i = 0; i < COUNT_OF(demo_products); i++)
        TRY(add_product(store, demo_products[i], accounts[ROLE_MERCHANT].id));
    return ledger_add(store, (Movement){ .kind = LEDGER_CREDIT,
                                         .method = METHOD_BALANCE,
                                         .account_id = accounts[ROLE_BUYER].id,
                                         .amount_minor = BUYER_BALANCE_MINOR });
}

Error demo_add(Store *store)
{
    Buffer announcement = { .arena = store->arena };
    TRY(DB_WRITE(store->db, add_everything(store, &announcement)));
    fputs(buffer_str(&announcement).ptr, stdout);
    fflush(stdout);
    return OK;
}
