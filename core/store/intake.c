#include "store/intake.h"

#include "base/clock.h"
#include "base/fault.h"
#include "base/log.h"
#include "shop/claim.h"
#include "store/draws.h"
#include "store/entrants.h"
#include "store/lost_claims.h"
#include "store/new_orders.h"
#include "store/sales.h"

#include <inttypes.h>

enum { UNREADABLE_SIZE_KEPT = 64 * 1024 };

/* One sale during one transaction. Its counts are kept here, and written once at the end. */
typedef struct {
    NewOrders orders;
    int64_t last_claim_before;
    bool has_lost_claims;
    Buffer arrivals; /* Entrants, to be stored together. */
    bool lines_changed;
    bool wrong;  /* Redis must be rebuilt. */
    bool behind; /* Redis has used numbers again, so none of its entries counts. */
} Intake;

static Intake *find_intake(Store *store, Buffer *intakes, int64_t sale_id)
{
    for (size_t i = BUFFER_COUNT(intakes, Intake); i-- > 0;) {
        if (BUFFER_ITEMS(intakes, Intake)[i].orders.sale.id == sale_id)
            return &BUFFER_ITEMS(intakes, Intake)[i];
    }
    Sale sale;
    if (sale_load(store, sale_id, &sale).code)
        return NULL;
    Intake *intake = BUFFER_PUSH(intakes, Intake);
    *intake = (Intake){ .orders = new_orders_begin(store, &sale),
                        .last_claim_before = sale.last_claim,
                        .arrivals.arena = store->arena };
    intake->has_lost_claims = lost_claims_exist(store, sale_id) && !fault_breaks("fences");
    return intake;
}

static bool withdraw(Store *store, Sale *sale, Claim claim)
{
    SaleOption *option = &sale->options[claim.option - 1];
    if (claim.quantity > sale_spare_units(option))
        return false;
    option->stock -= claim.quantity;
    db_query(store->db, "UPDATE options SET stock = stock - $3 WHERE sale_id = $1 AND number = $2",
             sql_int(sale->id), sql_int(claim.option), sql_int(claim.quantity));
    return true;
}

static bool reserve(Sale *sale, Claim claim)
{
    SaleOption *option = &sale->options[claim.option - 1];
    if (claim.quantity > sale_spare_units(option))
        return false;
    option->line.reserved += claim.quantity;
    return true;
}

/* False if SQL refuses the claim. */
static bool admit(Store *store, Intake *intake, Claim claim, ClaimStamp stamp)
{
    Sale *sale = &intake->orders.sale;
    if (claim.option > (int64_t)sale->option_count ||
        (intake->has_lost_claims && lost_claims_has(store, stamp)))
        return false;
    if (claim.kind == CLAIM_BUY)
        return new_orders_add(store, &intake->orders, claim, stamp).code == ERR_NONE;

    intake->lines_changed = true;
    switch (claim.kind) {
    case CLAIM_WITHDRAW:
        return withdraw(store, sale, claim);
    case CLAIM_ENTER:
        entrants_add(&intake->arrivals, sale, claim, stamp);
        return true;
    case CLAIM_HAND_OVER:
        return reserve(sale, claim);
    default:
        draws_freeze(store, sale, stamp.at_ms);
        return true;
    }
}

static void take_claim(Store *store, Intake *intake, Claim claim, ClaimStamp stamp)
{
    Sale *sale = &intake->orders.sale;
    if (stamp.number <= sale->last_claim) {
        /* Committed before a crash kept it from being trimmed; unless it is newer than that. */
        intake->behind |= stamp.at_ms > sale->last_claim_at_ms;
        intake->wrong |= intake->behind;
        return;
    }
    intake->wrong |= stamp.number != sale->last_claim + 1;
    intake->wrong |= !admit(store, intake, claim, stamp);
    sale->last_claim = stamp.number;
    if (stamp.at_ms > sale->last_claim_at_ms)
        sale->last_claim_at_ms = stamp.at_ms;
}

static void take_entry(Store *store, Range *range, Intake *intake, const Entry *entry)
{
    const size_t room = (size_t)(range->claims_max - range->claims_done);
    const bool is_current = entry->epoch == intake->orders.sale.epoch;
    const size_t count = is_current && entry->count > room ? room : entry->count;

    new_orders_expect(store, &intake->orders, entry, count);
    ClaimStamp stamp = entry->first;
    for (size_t i = 0; i < count && is_current && !intake->behind; i++, stamp.number++)
        take_claim(store, intake, entry_claim(entry, i), stamp);

    range->suspect |= !is_current;
    range->claims_done += (int64_t)count;
    if (count == entry->count)
        range->entries_done++;
    else
        range->rest = entry_pack_rest(store->arena, entry, count);
}

static void set_aside(Store *store, Range *range, Str bytes)
{
    log_error("product %" PRId64 " has an unreadable entry: see the table unreadable_entries",
              range->product_id);
    bytes.len = bytes.len < UNREADABLE_SIZE_KEPT ? bytes.len : UNREADABLE_SIZE_KEPT;
    db_query(store->db, "INSERT INTO unreadable_entries (product_id, at, hex) VALUES ($1, $2, $3)",
             sql_int(range->product_id), sql_int(store->now_ms),
             sql_text(str_to_hex(store->arena, bytes)));
    range->entries_done++;
}

static void finish_sale(Store *store, Range *range, Intake *intake)
{
    const Sale *sale = &intake->orders.sale;
    new_orders_end(store, &intake->orders);
    intake->wrong |= !entrants_store(store, &intake->arrivals);
    if (intake->lines_changed)
        sale_store_lines(store, sale);
    if (sale->last_claim != intake->last_claim_before)
        db_query(store->db, "UPDATE sales SET last_claim = $2, last_claim_at = $3 WHERE id = $1",
                 sql_int(sale->id), sql_int(sale->last_claim), sql_int(sale->last_claim_at_ms));
    if (intake->has_lost_claims)
        lost_claims_prune(store, sale->id, sale->last_claim);
    if (intake->wrong && !db_has_failed(store->db)) {
        log_error("Redis disagrees with SQL about sale %" PRId64, sale->id);
        sale_distrust(store, sale->id, sale->epoch, 0);
        range->suspect = true;
    }
}

static void take_range(Store *store, Range *range)
{
    Buffer intakes = { .arena = store->arena };
    bool unreadable = false;
    while (range->entries_done < range->entries.count && range->claims_done < range->claims_max) {
        const Str bytes = range->entries.items[range->entries_done].text;
        Entry entry;
        Intake *intake = NULL;
        if (entry_parse(bytes, &entry) &&
            id_product_of_sale(entry.first.sale_id) == range->product_id)
            intake = find_intake(store, &intakes, entry.first.sale_id);
        if (db_has_failed(store->db))
            return;
        if (intake)
            take_entry(store, range, intake, &entry);
        else
            set_aside(store, range, bytes);
        unreadable |= !intake;
    }
    for (size_t i = 0; i < BUFFER_COUNT(&intakes, Intake); i++)
        finish_sale(store, range, &BUFFER_ITEMS(&intakes, Intake)[i]);

    /* Nobody can tell whose units an unreadable entry held. */
    if (unreadable)
        sale_distrust_product(store, range->product_id);
    range->suspect |= unreadable;
}

void intake_take(Store *store, Range *ranges, size_t count)
{
    /* Payment deadlines start now, after the wait for the lock. */
    store->now_ms = clock_now_ms();
    for (size_t i = 0; i < count; i++)
        take_range(store, &ranges[i]);
}

Error intake_commit(Store *store, Range *ranges, size_t count)
{
    return DB_WRITE(store->db, (intake_take(store, ranges, count), OK));
}
