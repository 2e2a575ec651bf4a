/* TLS for a rediss: URL. Each call returns NULL, or what is wrong. */
#pragma once

#include "store/redis_node.h"

/* `ca_file` is empty for the system's authorities. `host` must outlive `access`. */
const char *redis_tls_open(RedisAccess *access, const char *ca_file, const char *host);
void redis_tls_close(RedisAccess *access);

/* Shakes hands on a new connection, and checks whose certificate it is. */
const char *redis_tls_start(const RedisNode *node, const RedisAccess *access);
