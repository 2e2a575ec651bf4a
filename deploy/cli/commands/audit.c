#include "store/audit.h"
#include "command.h"

#include <inttypes.h>
#include <stdio.h>

static void print_difference(const char *difference)
{
    puts(difference);
}

static Error check(Store *store, void *context)
{
    (void)context;
    Audit audit = { .report = print_difference };
    TRY(audit_run(store, &audit));
    if (audit.redis_skipped)
        puts("Redis is not running, so only the records in SQL were checked");
    if (audit.differences)
        return failf(store->arena, ERR_WRONG_STATE, "the audit found %" PRId64 " difference%s",
                     audit.differences, audit.differences == 1 ? "" : "s");
    puts("stock and money add up");
    return OK;
}

static int audit(Invocation *invocation)
{
    setlinebuf(stdout); /* Keeps the differences ahead of the verdict on standard error. */
    return command_use_store(invocation, check, NULL);
}

const Command audit_command = {
    .name = "audit",
    .summary = "Check that stock and money add up, and name each difference.",
    .run = audit,
};
