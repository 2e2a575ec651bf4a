#include "command.h"
#include "load_buyers.h"

#include <stdio.h>

enum { BUYERS_MAX = 100000000 };

static bool print_token(void *context, int64_t id, const char *token)
{
    (void)context, (void)id;
    return puts(token) != EOF;
}

static Error add_and_print(Store *store, void *count)
{
    return load_buyers_add(store, *(const int64_t *)count, print_token, NULL);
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
