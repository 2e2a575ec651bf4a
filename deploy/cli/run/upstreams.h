/* The part of nginx's configuration that follows `nginx.backends`, also while it runs. */
#pragma once

#include "base/settings.h"

/* NULL, or the problem. nginx answers /version/VERSION once it has read the file. */
MUST_CHECK const char *upstreams_write(Arena *arena, const Settings *settings, int64_t rush_sockets,
                                       int64_t version);

/* Returns when the running nginx uses the new list. After a problem, the old one stays. */
MUST_CHECK const char *upstreams_reload(Arena *arena, const Settings *settings);
