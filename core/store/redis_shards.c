#include "store/redis_shards.h"

#include "base/clock.h"

enum { NODES_MAX = 1024, REMAP_EVERY_MS = 100 };

bool redis_shards_reach(Redis *redis, RedisNode *node)
{
    /* An idle connection that is readable was closed by a server that has since restarted. */
    if (node->context && !node->has_unsent && redis_node_is_readable(node, 0))
        redis_node_disconnect(node);
    if (!node->context && redis_node_connect(node, &redis->access))
        redis->connections_made++;
    return node->context != NULL;
}

/* A Cluster leaves the host empty where it is the same as the one that was asked. */
static RedisNode *find_or_add(Redis *redis, const RedisNode *asked, Str host, int64_t port)
{
    host = host.len ? host : str_of(asked->host);
    const size_t count = BUFFER_COUNT(&redis->nodes, RedisNode *);
    for (size_t i = 0; i < count; i++) {
        RedisNode *node = BUFFER_ITEMS(&redis->nodes, RedisNode *)[i];
        if (node->port == port && str_is(host, node->host))
            return node;
    }
    if (count >= NODES_MAX || port < 1 || port > UINT16_MAX)
        return NULL;
    RedisNode *node = *BUFFER_PUSH(&redis->nodes, RedisNode *) =
        ARENA_NEW(&redis->lasting, RedisNode, 1);
    *node = (RedisNode){ arena_copy(&redis->lasting, host.ptr, host.len), (int)port };
    return node;
}

RedisNode *redis_shards_named(Redis *redis, const RedisNode *sender, const char *address)
{
    const char *colon = strrchr(address, ':');
    int64_t port;
    if (!colon || !str_to_int(str_of(colon + 1), &port))
        return NULL;
    return find_or_add(redis, sender, (Str){ address, (size_t)(colon - address) }, port);
}

/* Each range is: first slot, last slot, the primary as { host, port }, then its replicas. */
static void learn_owner(Redis *redis, const RedisNode *asked, Reply ranges, int tag, int64_t slot)
{
    for (const Reply *range = ranges.items; range < ranges.items + ranges.count; range++) {
        /* Replicas are noted too: they can tell who leads once a primary is gone. */
        for (size_t i = range->count; i-- > 2;) {
            RedisNode *node = find_or_add(redis, asked, reply_item(range->items[i], 0).text,
                                          reply_item(range->items[i], 1).integer);
            const bool owns =
                i == 2 && slot >= range->items[0].integer && slot <= range->items[1].integer;
            if (node && owns && redis->owners[tag] != node) {
                redis->owners[tag] = node;
                redis->connections_made++;
            }
        }
    }
}

static bool read_map(Redis *redis, Arena *arena, RedisNode *node)
{
    Reply ranges, slot;
    if (redis_node_ask(node, arena, "CLUSTER SLOTS", &ranges).code)
        return node->context != NULL; /* If it has answered, it is no Cluster. */
    if (!ranges.count)
        return false; /* It has not joined yet. */
    for (int tag = 0; tag < TAG_COUNT; tag++) {
        const Str words[] = { STR("CLUSTER"), STR("KEYSLOT"), str_from_int(arena, tag) };
        redis_node_append(node, arena, words, COUNT_OF(words));
    }
    redis_node_flush(node);
    for (int tag = 0; tag < TAG_COUNT; tag++) {
        if (!redis_node_read(node, arena, &slot).code)
            learn_owner(redis, node, ranges, tag, slot.integer);
    }
    return node->context != NULL;
}

void redis_shards_refresh(Redis *redis, Arena *arena)
{
    if (!redis->map_is_stale || clock_steady_ms() - redis->mapped_at_ms < REMAP_EVERY_MS)
        return;
    /* First those that were well when last heard from, so that a dead one costs no time. */
    for (int failed = 0; failed <= 1 && redis->map_is_stale; failed++) {
        for (size_t i = 0; i < BUFFER_COUNT(&redis->nodes, RedisNode *) && redis->map_is_stale;
             i++) {
            RedisNode *node = BUFFER_ITEMS(&redis->nodes, RedisNode *)[i];
            if ((*node->failure != '\0') == failed && redis_shards_reach(redis, node))
                redis->map_is_stale = !read_map(redis, arena, node);
        }
    }
    redis->mapped_at_ms = clock_steady_ms();
}
