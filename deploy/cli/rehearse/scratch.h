/* The shop that a rehearsal plays against: `seckill run`, in a temporary folder and on loopback. */
#pragma once

#include "base/buffer.h"
#include "run/process.h"

typedef struct {
    Arena *arena;
    const char *folder;
    int port;
    bool allows_sign_up;
    bool is_on_another_disk; /* Than the operator's shop, whose fsync may then take longer. */
    /* Settings that differ from their defaults, as lists for people. Of the dropped, only names. */
    Buffer kept, dropped;
    Process supervisor;
    int64_t cpu_us; /* Of all its processes, once it is closed. */
} ScratchShop;

/*
 * Takes the safe settings of the shop in the working directory, or none unless `has_settings`, and
 * makes the scratch folder the working directory. NULL, or the problem. Close it in either case.
 */
MUST_CHECK const char *scratch_open(ScratchShop *shop, Arena *arena, bool has_settings);

/* Stops every process, and removes the folder. */
void scratch_close(ScratchShop *shop);
