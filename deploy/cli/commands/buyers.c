#include "command.h"
#include "store/accounts.h"

#include <stdio.h>
#include <sys/param.h>

/* Each batch is one transaction, short enough not to hold up a running shop. */
enum { BUYERS_MAX = 100000000, BATCH_SIZE = 20000 };

static Error add_and_print(Store *store, void *count)
{
    for (int64_t left = *(const int64_t *)count; left > 0 && !ferror(stdout); left -= BATCH_SIZE) {
        store_next_round(store);
        const int64_t size = MIN(left, BATCH_SIZE);
        db_begin(store->db);
        const Account *buyers = accounts_add_buyers(store, size);
        TRY(db_end(store->db, OK));
        for (int64_t i = 0; i < size; i++)
            puts(account_token(store, &buyers[i]));
    }
    return OK;
}

static int buyers(Invocation *invocation)
{
    int64_t count = 0;
    if (!str_to_int(str_of(invocation->operands[0]), &count) || count < 1 || count > BUYERS_MAX)
        return command_refuse(EXIT_USAGE, "N must be a whole number from 1 to %d", BUYERS_MAX);
    return command_use_store(invocation, add_and_print, &count);
}

const Command buyers_command = {
    .name = "buyers",
    .operands = { "N" },
    .summary = "Create N load-test accounts without passwords, and print one token a line.",
    .run = buyers,
};
