/* The operator's command. */
#include "command.h"
#include "commands_list.h"

#include <stdio.h>
#include <sys/stat.h>

#define AS_DECLARATION(name) extern const Command name##_command;
COMMANDS_LIST(AS_DECLARATION)
#define AS_POINTER(name) &name##_command,
static const Command *const commands[] = { COMMANDS_LIST(AS_POINTER) };

static void print_overview(FILE *output)
{
    fputs("Usage: seckill COMMAND [--dir DIR] [OPTIONS]\n\n", output);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(output, "  %-14s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nseckill COMMAND --help tells more. Exit status: 0 done, 1 failed, 2 wrong usage.\n",
          output);
}

/* How many of the words spell the command's name, or 0. */
static int name_length(const Command *command, char **words)
{
    int length = 0;
    for (Str name = str_of(command->name); name.len; length++) {
        if (!str_is(str_cut(&name, ' '), words[length]))
            return 0;
    }
    return length;
}

int main(int count, char **words)
{
    umask(S_IRWXG | S_IRWXO); /* Everything that a shop writes is its owner's alone. */

    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const int length = name_length(commands[i], words + 1);
        if (length)
            return command_invoke(commands[i], count - 1 - length, words + 1 + length);
    }

    const Str first = str_of(words[1]);
    if (str_is(first, "--version")) {
        puts("seckill " SECKILL_VERSION);
        return EXIT_DONE;
    }
    if (str_is(first, "--help") || str_is(first, "-h") || str_is(first, "help")) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    if (first.len)
        command_refuse(EXIT_USAGE, "there is no command \"%s\"\n", words[1]);
    print_overview(stderr);
    return EXIT_USAGE;
}
