/* Whether an outside Redis can keep the shop's promises. */
#include "store/redis_shards.h"

enum { VERSION_MIN = 7 };

/* The value on the line `name:value` of INFO. */
static Str info_value(Str info, const char *name)
{
    while (info.len) {
        Str line = str_cut(&info, '\n');
        if (str_is(str_cut(&line, ':'), name))
            return str_cut(&line, '\r');
    }
    return STR("");
}

/* Hosted servers often forbid CONFIG; then there is no telling. */
static bool is_set_otherwise(RedisNode *node, Arena *arena, const char *name, const char *wanted)
{
    Reply found;
    return !redis_node_ask(node, arena, arena_printf(arena, "CONFIG GET %s", name), &found).code &&
           !str_is(reply_item(found, 1).text, wanted);
}

static Error review_node(Redis *redis, Arena *arena, RedisNode *node, const char **warning)
{
    const char *name = redis_node_name(arena, node);
    if (!redis_shards_reach(redis, node))
        return failf(arena, ERR_UNAVAILABLE, "cannot use Redis at %s: %s", name, node->failure);
    Reply info;
    TRY(redis_node_ask(node, arena, "INFO", &info));

    Str version = info_value(info.text, "redis_version");
    int64_t major = 0;
    if (!str_to_int(str_cut(&version, '.'), &major) || major < VERSION_MIN)
        return failf(arena, ERR_BAD_INPUT, "Redis at %s is older than version %d", name,
                     VERSION_MIN);
    const bool evicts = !str_is(info_value(info.text, "maxmemory_policy"), "noeviction");
    const bool forgets = !str_is(info_value(info.text, "aof_enabled"), "1");
    if (evicts || forgets)
        return failf(arena, ERR_BAD_INPUT,
                     "Redis at %s could lose claims; put in its redis.conf:%s%s", name,
                     evicts ? " `maxmemory-policy noeviction`" : "",
                     forgets ? " `appendonly yes` `appendfsync always`" : "");

    if (str_is(info_value(info.text, "cluster_enabled"), "1") &&
        is_set_otherwise(node, arena, "cluster-require-full-coverage", "no"))
        *warning = arena_printf(arena,
                                "Redis at %s stops selling whenever another shard is down;"
                                " put `cluster-require-full-coverage no` in its redis.conf",
                                name);
    if (is_set_otherwise(node, arena, "appendfsync", "always"))
        *warning = arena_printf(arena,
                                "Redis at %s fails its last second of claims if it crashes;"
                                " put `appendfsync always` in its redis.conf",
                                name);
    return OK;
}

Error redis_review(Redis *redis, Arena *arena, const char **warning)
{
    *warning = NULL;
    redis_shards_refresh(redis, arena);
    for (size_t i = 0; i < BUFFER_COUNT(&redis->nodes, RedisNode *); i++) {
        RedisNode *node = BUFFER_ITEMS(&redis->nodes, RedisNode *)[i];
        bool is_primary = false;
        for (int tag = 0; tag < TAG_COUNT; tag++)
            is_primary |= redis->owners[tag] == node;
        /* A replica may lead one day, so it counts too, unless it is merely down. */
        if (is_primary || redis_shards_reach(redis, node))
            TRY(review_node(redis, arena, node, warning));
    }
    return OK;
}
