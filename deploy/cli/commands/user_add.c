#include "base/text.h"
#include "command.h"
#include "store/accounts.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* The first line of standard input. A terminal does not show it. */
static const char *read_password(Arena *arena)
{
    if (isatty(STDIN_FILENO))
        return arena_printf(arena, "%s", str_of(getpass("Password: ")).ptr);

    enum { LINE_SIZE = 2 * PASSWORD_SIZE_MAX }; /* Room to notice one that is too long. */
    char *line = arena_alloc(arena, LINE_SIZE);
    if (fgets(line, LINE_SIZE, stdin))
        line[strcspn(line, "\r\n")] = '\0';
    return line;
}

static Error add(Store *store, void *context)
{
    Account *account = context;
    if (text_length(str_of(account->name)) < 0)
        return fail(ERR_BAD_INPUT, "the name is not UTF-8");
    account->name = text_trim(store->arena, account->name);
    TRY(account_check_name(store->arena, account->name));

    const char *password = read_password(store->arena);
    if (text_length(str_of(password)) < 0)
        return fail(ERR_BAD_INPUT, "the password is not UTF-8");
    TRY(password_hash(store->arena, password, &account->password_hash));
    TRY(DB_WRITE(store->db, account_create(store, account)));
    printf("added the %s %s, with id %" PRId64 "\n", role_names[account->role], account->name,
           account->id);
    return OK;
}

static int user_add(Invocation *invocation)
{
    const char *role = command_option(invocation, "role");
    Account account = { .name = invocation->operands[0],
                        .role = role ? role_parse(role) : ROLE_COUNT };
    if (account.role == ROLE_COUNT)
        return command_refuse(EXIT_USAGE, "--role must be buyer, merchant or admin");
    return command_use_store(invocation, add, &account);
}

const Command user_add_command = {
    .name = "user add",
    .operands = { "NAME" },
    .summary = "Create an account. The password comes from standard input.",
    .options = { { "role", "ROLE", "buyer, merchant or admin." } },
    .run = user_add,
};
