/* Which server has which tag. A single Redis is the case in which one has them all. */
#pragma once

#include "shop/ids.h"
#include "store/lua_library.h"
#include "store/redis_node.h"

struct Redis {
    Arena lasting;
    LuaLibrary library;
    RedisAccess access;
    Buffer nodes; /* RedisNode pointers: those of the URL, then those that a Cluster has named. */
    RedisNode *owners[TAG_COUNT];
    bool map_is_stale;
    int64_t mapped_at_ms, connections_made;
    RedisNode *awaited;  /* The first that was sent a call in this round. */
    RedisNode *listened; /* The one that sends us wake-ups. */
};

/* Connects if need be. False if the node cannot be reached. */
bool redis_shards_reach(Redis *redis, RedisNode *node);

/* Asks again, if a failure or a redirection has put the map in doubt. */
void redis_shards_refresh(Redis *redis, Arena *arena);

/* The node that a MOVED or ASK from `sender` names as `host:port`. NULL if unreadable. */
RedisNode *redis_shards_named(Redis *redis, const RedisNode *sender, const char *address);
