/* A command is a file commands/NAME.c that defines NAME_command. */
#pragma once

#include "store/store.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2, COMMAND_OPTIONS_MAX = 16, OPERANDS_MAX = 2 };

typedef struct {
    const char *name;
    const char *value_name; /* NULL for a flag. */
    const char *meaning;
} Option;

typedef struct {
    const char *name, *value; /* A flag's value is "". */
} GivenOption;

typedef struct {
    Arena *arena; /* Lives as long as the command. */
    const char *dir;
    const char *operands[OPERANDS_MAX];
    Buffer options; /* GivenOption, in the order typed. */
} Invocation;

typedef struct {
    const char *name; /* One word or two. */
    const char *operands[OPERANDS_MAX];
    const char *summary;
    Option options[COMMAND_OPTIONS_MAX]; /* Besides --dir and --help. */
    int (*run)(Invocation *invocation);  /* Returns the exit status. */
} Command;

/* Reads the words after the command's name, prints help if asked, and runs the command. */
int command_invoke(const Command *command, int count, char **words);

/* The last value given for an option, or NULL. */
const char *command_option(const Invocation *invocation, const char *name);

/* Makes the shop's folder the working directory. NULL, or the problem. */
MUST_CHECK const char *command_enter(const Invocation *invocation);

/* Prints one line to standard error, and returns `status`. */
int command_refuse(int status, const char *format, ...) PRINTF_LIKE(2);

/* The exit status for a problem, which it prints, or for NULL. */
int command_finish(const char *problem);

/* Opens the shop's data, does `work` on it, and returns the exit status. */
int command_use_store(const Invocation *invocation, Error (*work)(Store *store, void *context),
                      void *context);
