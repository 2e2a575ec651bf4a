#include "base/fault.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#ifdef SECKILL_FAULTS
typedef struct {
    char text[128];
} Path;

static Path path_of(const char *order, const char *name)
{
    Path path;
    snprintf(path.text, sizeof path.text, "run/%s-%s", order, name);
    return path;
}

void fault_point(const char *point)
{
    if (unlink(path_of("crash-at", point).text) == 0)
        raise(SIGKILL);
    if (unlink(path_of("freeze-at", point).text) == 0)
        raise(SIGSTOP);
}

bool fault_breaks(const char *guard)
{
    return access(path_of("break", guard).text, F_OK) == 0;
}
#endif
