#include "load_buyers.h"

#include <sys/param.h>

/* Each batch is one transaction, short enough not to hold up a running shop. */
enum { BATCH_SIZE = 20000 };

Error load_buyers_add(Store *store, int64_t count, BuyerTaker take, void *context)
{
    for (int64_t left = count; left > 0; left -= BATCH_SIZE) {
        store_next_round(store);
        const int64_t size = MIN(left, BATCH_SIZE);
        db_begin(store->db);
        const Account *buyers = accounts_add_buyers(store, size);
        TRY(db_end(store->db, OK));
        for (const Account *buyer = buyers; buyer < buyers + size; buyer++) {
            if (!take(context, buyer->id, account_token(store, buyer)))
                return OK;
        }
    }
    return OK;
}
