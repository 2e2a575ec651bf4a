#include "rehearse/books.h"

#include "base/clock.h"
#include "base/stop.h"
#include "load_buyers.h"
#include "store/audit.h"
#include "store/products.h"
#include "store/sales.h"
#include "store/tallies.h"

#include <stdio.h>

enum { HEAD_START_MS = 300 };

typedef struct {
    Arena *arena;
    Login *next;
} LoginList;

static bool keep_login(void *context, int64_t id, const char *token)
{
    LoginList *list = context;
    *list->next++ = (Login){ id, arena_printf(list->arena, "%s", token) };
    return !stop_requested();
}

static Error add_sale(Store *store, Arena *arena, const Script *script, Scene *scene)
{
    Account admin = { .name = "rehearsal", .role = ROLE_ADMIN };
    TRY(account_create(store, &admin));
    scene->admin = (Login){ admin.id, arena_printf(arena, "%s", account_token(store, &admin)) };

    Product product = { .merchant_id = admin.id,
                        .name = "Rehearsal",
                        .description = "One for each buyer.",
                        .listed = true };
    TRY(product_create(store, &product));

    scene->began_at_ms = clock_now_ms() + HEAD_START_MS;
    Sale sale = {
        .mode = script->mode,
        .price_minor = REHEARSAL_PRICE_MINOR,
        .per_buyer = 1,
        .pay_within_s = script->pay_within_us / SECOND_US,
        .opens_at_ms = scene->began_at_ms + script->opens_us / MILLISECOND_US,
        .closes_at_ms = scene->began_at_ms + script->closes_us / MILLISECOND_US,
        .options = &(SaleOption){ .label = "", .stock = script->stock },
        .option_count = 1,
    };
    TRY(sale_create(store, product.id, &sale));
    scene->sale_id = sale.id;
    return OK;
}

static Error prepare(Store *store, Arena *arena, const Script *script, Scene *scene)
{
    TRY(store_open(store, STORE_EXISTING));
    const int64_t count = script->buyers + script->bots;
    scene->logins = ARENA_NEW(arena, Login, count);
    LoginList list = { arena, scene->logins + script->sign_ups };
    TRY(load_buyers_add(store, count - script->sign_ups, keep_login, &list));
    store_next_round(store);
    TRY(DB_WRITE(store->db, add_sale(store, arena, script, scene)));
    return product_announce(store, id_product_of_sale(scene->sale_id));
}

static void print_difference(const char *difference)
{
    printf("The audit says: %s\n", difference);
}

static Error examine(Store *store, const Scene *scene, Books *books)
{
    TRY(store_open(store, STORE_EXISTING));
    Audit audit = { .report = print_difference };
    TRY(audit_run(store, &audit));
    if (audit.redis_skipped)
        return fail(ERR_UNAVAILABLE, "its Redis had stopped before the audit");
    *books =
        (Books){ tallies_read(store, scene->sale_id, 0).of[ORDER_PAID].orders, audit.differences };
    return db_take_failure(store->db, OK);
}

static const char *close_after(Store *store, Arena *arena, Error error)
{
    const char *problem =
        error.code ? arena_printf(arena, "the scratch shop failed: %s", error.detail) : NULL;
    store_close(store);
    return problem;
}

const char *books_prepare(Arena *arena, const Script *script, Scene *scene)
{
    Store store;
    return close_after(&store, arena, prepare(&store, arena, script, scene));
}

const char *books_audit(Arena *arena, const Scene *scene, Books *books)
{
    Store store;
    return close_after(&store, arena, examine(&store, scene, books));
}
