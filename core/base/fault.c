#include "base/fault.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#ifdef SECKILL_FAULTS
void fault_point(const char *point)
{
    char path[128];
    snprintf(path, sizeof path, "run/crash-at-%s", point);
    if (unlink(path) == 0)
        raise(SIGKILL);
}
#endif
