/* Keeps a shop's processes running. */
#pragma once

#include "base/settings.h"
#include "run/process.h"

/* One line for each running process: its role, a space and its id. */
#define PROCESSES_FILE "run/processes"

typedef struct {
    Process *first, *end;
    Arena scratch;
    Stage stage;  /* The last one that should run. */
    bool serving; /* From here on, a process that keeps dying is no reason to give up. */
    bool stop_requested;
    int64_t rotate_at_ms;
} Supervisor;

/* Takes over SIGINT, SIGTERM and SIGHUP, and raises the limit on open files. Call it first. */
void supervisor_prepare(void);

typedef bool SupervisorGoal(Arena *scratch, const Settings *settings);

/*
 * Starts every stage up to `stage`, and returns when `goal` holds or a stop is requested.
 * NULL, or why the shop cannot start.
 */
MUST_CHECK const char *supervisor_reach(Supervisor *supervisor, Stage stage, SupervisorGoal *goal,
                                        const Settings *settings);

/* Restarts what dies, until a stop is requested. */
void supervisor_serve(Supervisor *supervisor);

/* Stops every process, the front first. */
void supervisor_close(Supervisor *supervisor);
