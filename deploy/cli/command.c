#include "command.h"

#include "base/file.h"
#include "base/secret.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <unistd.h>

#define DEFAULT_DIR "var"

static const Option common_options[] = {
    { "dir", "DIR", "The folder of settings, secrets and data (default " DEFAULT_DIR ")." },
    { "help", NULL, "Show this text." },
};

typedef struct {
    Option items[COMMAND_OPTIONS_MAX + COUNT_OF(common_options)];
    size_t count;
} OptionList;

static OptionList options_of(const Command *command)
{
    OptionList list = { 0 };
    for (size_t i = 0; i < COMMAND_OPTIONS_MAX && command->options[i].name; i++)
        list.items[list.count++] = command->options[i];
    for (size_t i = 0; i < COUNT_OF(common_options); i++)
        list.items[list.count++] = common_options[i];
    return list;
}

static int print_help(const Command *command, Arena *arena)
{
    printf("Usage: seckill %s", command->name);
    for (size_t i = 0; i < OPERANDS_MAX && command->operands[i]; i++)
        printf(" %s", command->operands[i]);
    printf(" [OPTIONS]\n\n%s\n\n", command->summary);

    const OptionList options = options_of(command);
    for (const Option *option = options.items; option < options.items + options.count; option++) {
        const char *value = option->value_name ? option->value_name : "";
        printf("  %-20s%s\n", arena_printf(arena, "--%s %s", option->name, value), option->meaning);
    }
    return EXIT_DONE;
}

/* Leaves `optind` at the first operand. */
static const char *read_options(const Command *command, Invocation *invocation, int count,
                                char **words)
{
    const OptionList options = options_of(command);
    struct option table[COUNT_OF(options.items) + 1] = { 0 };
    for (size_t i = 0; i < options.count; i++) {
        table[i].name = options.items[i].name;
        table[i].has_arg = options.items[i].value_name ? required_argument : no_argument;
    }

    int found = 0, position = 0;
    while ((found = getopt_long(count, words, ":h", table, &position)) != -1) {
        if (found == ':')
            return arena_printf(invocation->arena, "%s needs a value", words[optind - 1]);
        if (found == '?' && optopt)
            return arena_printf(invocation->arena, "there is no option -%c", optopt);
        if (found == '?')
            return arena_printf(invocation->arena, "there is no option %s", words[optind - 1]);
        *BUFFER_PUSH(&invocation->options, GivenOption) =
            (GivenOption){ found == 'h' ? "help" : table[position].name, optarg ? optarg : "" };
    }
    return NULL;
}

static const char *read_operands(const Command *command, Invocation *invocation, char **words)
{
    for (size_t i = 0; i < OPERANDS_MAX && command->operands[i]; i++) {
        if (!*words)
            return arena_printf(invocation->arena, "%s is missing", command->operands[i]);
        invocation->operands[i] = *words++;
    }
    return *words ? arena_printf(invocation->arena, "\"%s\" was not expected", *words) : NULL;
}

static int parse_and_run(const Command *command, Invocation *invocation, int count, char **words)
{
    const char *problem = read_options(command, invocation, count, words);
    if (command_option(invocation, "help"))
        return print_help(command, invocation->arena);
    if (!problem)
        problem = read_operands(command, invocation, words + optind);
    if (problem)
        return command_refuse(EXIT_USAGE, "%s; see seckill %s --help", problem, command->name);

    const char *dir = command_option(invocation, "dir");
    invocation->dir = dir ? dir : DEFAULT_DIR;
    return command->run(invocation);
}

int command_invoke(const Command *command, int count, char **words)
{
    Arena arena = { 0 };
    Invocation invocation = { .arena = &arena, .options = { .arena = &arena } };

    /* getopt skips one word, which it takes for the program's name. */
    int status = parse_and_run(command, &invocation, count + 1, words - 1);
    if (status == EXIT_DONE && (fflush(stdout) != 0 || ferror(stdout)))
        status = command_finish(file_problem(&arena, "write", "the output"));
    arena_close(&arena);
    return status;
}

const char *command_option(const Invocation *invocation, const char *name)
{
    const GivenOption *given = BUFFER_ITEMS(&invocation->options, GivenOption);
    for (size_t i = BUFFER_COUNT(&invocation->options, GivenOption); i > 0; i--) {
        if (strcmp(given[i - 1].name, name) == 0)
            return given[i - 1].value;
    }
    return NULL;
}

const char *command_enter(const Invocation *invocation)
{
    if (chdir(invocation->dir) == 0 && access(SECRET_FILE, F_OK) == 0)
        return NULL;
    if (errno != ENOENT)
        return file_problem(invocation->arena, "enter", invocation->dir);
    return arena_printf(invocation->arena, "there is no shop in %s; seckill run makes one",
                        invocation->dir);
}

int command_refuse(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("seckill: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return status;
}

int command_finish(const char *problem)
{
    return problem ? command_refuse(EXIT_FAILED, "%s", problem) : EXIT_DONE;
}

int command_use_store(const Invocation *invocation, Error (*work)(Store *store, void *context),
                      void *context)
{
    const char *problem = command_enter(invocation);
    if (problem)
        return command_finish(problem);

    Store store;
    Error error = store_open(&store, STORE_EXISTING);
    if (!error.code)
        error = work(&store, context);
    const int status = command_finish(error.code ? error.detail : NULL);
    store_close(&store);
    return status;
}
