/* Other programs, started by a scenario. None outlives it. */
#pragma once

#include "base/buffer.h"

#include <sys/types.h>

#define ARGUMENTS(...) ((const char *const[]){ __VA_ARGS__, NULL })

typedef struct {
    const char *const *arguments; /* From ARGUMENTS. The first is looked for in PATH. */
    const char *input;
    const char *folder; /* Its working directory; by default the scenario's. */
    uid_t user;         /* Whom it becomes, if the tests run as root. */
} Launch;

typedef struct {
    pid_t pid;
    const char *out_path, *err_path;
    bool ended;
    int status; /* Its exit status, or 128 and the signal. */
} Program;

typedef struct {
    int status;
    const char *out, *err;
} Outcome;

/* The path of one of the programs that were built with the tests. */
const char *program_path(const char *name);

/* Adds ARGUMENTS to a buffer of `const char *`, without their closing NULL. */
void program_add_words(Buffer *arguments, const char *const *words);

/* One list of ARGUMENTS made of two. */
const char *const *program_arguments(const char *const *first, const char *const *rest);

Program *program_start(Launch launch);
bool program_has_ended(Program *program);

/* Waits for its end, and fails the scenario if a sanitizer has spoken. */
Outcome program_wait(Program *program);

/* SIGTERM, and then the same. */
Outcome program_stop(Program *program);

Outcome program_run(Launch launch);

/* Fails the scenario if `output` holds the report of a sanitizer or of a broken invariant. */
void program_assert_sound(const char *output);

/* False also for a process that is dead and only waits to be collected. */
bool process_is_alive(pid_t pid);

enum { ROLE_PROCESSES_MAX = 64 };

typedef struct {
    pid_t items[ROLE_PROCESSES_MAX];
    size_t count;
} Pids;

Pids process_children(pid_t pid);
