/* The one seam for faults. It exists in test builds only. */
#pragma once

#ifdef SECKILL_FAULTS
/* Kills this process if the file `run/crash-at-<point>` exists, and removes the file first. */
void fault_point(const char *point);
#else
#define fault_point(point) ((void)(point))
#endif
