/* The one seam for faults. It exists in test builds only. */
#pragma once

#include <stdbool.h>

#ifdef SECKILL_FAULTS
/*
 * Kills this process if the file `run/crash-at-<point>` exists, or freezes it for
 * `run/freeze-at-<point>`. Removes the file first.
 */
void fault_point(const char *point);

/* True while the file `run/break-<guard>` exists: to show that a test misses the guard. */
bool fault_breaks(const char *guard);
#else
#define fault_point(point) ((void)(point))
#define fault_breaks(guard) false
#endif
