#include "base/invariant.h"

#include "base/log.h"

#include <stdlib.h>

void invariant_fail(const char *condition, const char *file, int line)
{
    log_error("invariant broken at %s:%d: %s", file, line, condition);
    abort();
}
