/* Which processes make up a shop. */
#pragma once

#include "base/settings.h"
#include "run/process.h"

/* Finds the programs, writes their configuration, and lists them. NULL, or the problem. */
MUST_CHECK const char *plan_make(Processes *processes, Arena *arena, const Settings *settings);
