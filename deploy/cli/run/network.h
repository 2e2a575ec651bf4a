/* The sockets that `run` makes or tries. */
#pragma once

#include "base/settings.h"

/* A listening unix socket, in place of any file at `path`. -1 and errno on failure. */
int network_listen(const char *path);

/* NULL if nginx will be able to listen where the settings say, or the problem. */
MUST_CHECK const char *network_check_port(Arena *arena, const Settings *settings);

/* True if `GET /api/ready` answers 200 through nginx. Waits for a moment at most. */
bool network_shop_is_ready(const Settings *settings);
