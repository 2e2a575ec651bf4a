/* One supervised process: how to start it, and how it has fared. */
#pragma once

#include "run/network.h"

#include <sys/types.h>

enum { ARGUMENTS_MAX = 12 };

/* Stages start in this order, and stop in the reverse. */
typedef enum { STAGE_DATA, STAGE_PROGRAMS, STAGE_FRONT, STAGE_COUNT } Stage;

typedef struct Process Process;
struct Process {
    const char *role;
    const char *arguments[ARGUMENTS_MAX]; /* The first is the program's absolute path. */
    const char *folder;   /* Where it runs, made if missing. NULL for the shop's folder. */
    const char *leftover; /* A file that it leaves if killed, and then stumbles over; or NULL. */
    const NetworkEndpoint *endpoint; /* Of the socket that is its standard input, or NULL. */
    const Process *shares_socket_of;
    bool has_stand_ins; /* nginx can turn to another socket when this one is closed. */
    Stage stage;
    int niceness;
    int stop_signal;

    pid_t pid;    /* 0 while it does not run. */
    int listener; /* 0 while closed. */
    int lifeline;
    int quick_deaths; /* In a row. */
    int64_t started_at_ms, start_at_ms;
};

typedef struct {
    Process *first, *end;
} Processes;

/* Starts it in a process group of its own, with its output in its log. NULL, or the problem. */
MUST_CHECK const char *process_start(Process *process, Arena *arena);

/* To be called once it has ended: kills whatever it left behind. */
void process_forget(Process *process);

void process_close_socket(Process *process);
