/* A Cluster passes each wake-up to every node, so it is enough to listen to any one. */
#include "store/redis_shards.h"

#include "base/clock.h"

static void start_listening(Redis *redis, Arena *arena)
{
    Reply reply;
    for (size_t i = 0; i < BUFFER_COUNT(&redis->nodes, RedisNode *) && !redis->listened; i++) {
        RedisNode *node = BUFFER_ITEMS(&redis->nodes, RedisNode *)[i];
        if (redis_shards_reach(redis, node) &&
            !redis_node_ask(node, arena, "SUBSCRIBE " WAKE_CHANNEL, &reply).code)
            redis->listened = node;
    }
}

void redis_await_wake_ups(Redis *redis, int64_t timeout_ms, Buffer *woken)
{
    if (!redis->listened) {
        redis_shards_refresh(redis, woken->arena);
        start_listening(redis, woken->arena);
    }
    RedisNode *node = redis->listened;
    if (!node) {
        redis->map_is_stale = redis->owners[0]->port != 0;
        clock_sleep_ms(timeout_ms);
        return;
    }
    if (redis_node_is_readable(node, timeout_ms) && redisBufferRead(node->context) != REDIS_OK) {
        redis_node_disconnect(node);
        redis->listened = NULL;
        return;
    }
    redisReply *raw;
    while (redisGetReplyFromReader(node->context, (void **)&raw) == REDIS_OK && raw) {
        *BUFFER_PUSH(woken, int64_t) =
            reply_int(reply_item(redis_node_copy_reply(woken->arena, raw), 2));
        freeReplyObject(raw);
    }
}
