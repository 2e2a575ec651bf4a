/* Where a host's pools listen: on socket files beside nginx, or on three ports of a backend. */
#pragma once

#include "base/settings.h"
#include "run/network.h"

/* In the order of a backend's ports. */
typedef enum { POOL_RUSH, POOL_SHOP, POOL_AUTH, POOL_COUNT } BackendPool;
extern const char *const backend_pool_names[POOL_COUNT];

/* Reads host:port, a value of `setting`. Each call here returns NULL, or the problem. */
MUST_CHECK const char *backend_parse(NetworkEndpoint *backend, Arena *arena,
                                     const Settings *settings, const char *setting,
                                     const char *text);

/* Checks the [backend] settings. `backend` becomes NULL for a host with nginx. */
MUST_CHECK const char *backend_of_host(const NetworkEndpoint **backend, Arena *arena,
                                       const Settings *settings);

MUST_CHECK const char *backend_check_ports(Arena *arena, const Settings *settings);

/* For a NULL `backend`, a socket file; the rush pool has one for each `number`, from 1. */
const NetworkEndpoint *backend_endpoint(Arena *arena, const NetworkEndpoint *backend,
                                        BackendPool pool, int number);

/* True if each pool of this backend host takes connections. */
bool backend_is_up(Arena *arena, const Settings *settings);
