#include "store/redis_node.h"

#include "base/clock.h"
#include "base/log.h"

#include <poll.h>
#include <stdio.h>

#ifdef SECKILL_REDIS_TLS
#include <hiredis_ssl.h>
#endif

/* A server that has timed out is probed briefly and seldom, so that it stalls no other shard. */
enum { PROBE_MS = 250, REST_MS = 250 };

static struct timeval as_timeval(int64_t duration_ms)
{
    return (struct timeval){ duration_ms / 1000, duration_ms % 1000 * 1000 };
}

const char *redis_node_name(Arena *arena, const RedisNode *node)
{
    return node->port ? arena_printf(arena, "%s:%d", node->host, node->port) : node->host;
}

void redis_node_disconnect(RedisNode *node)
{
    redisFree(node->context);
    node->context = NULL;
    node->has_unsent = false;
}

void redis_node_fail(RedisNode *node, const char *cause)
{
    const bool is_news = !*node->failure;
    snprintf(node->failure, sizeof node->failure, "%s", cause ? cause : node->context->errstr);
    if (is_news && log_has_role())
        log_error("Redis at %s port %d does not answer: %s", node->host, node->port, node->failure);
    redis_node_disconnect(node);
}

bool redis_node_is_readable(const RedisNode *node, int64_t timeout_ms)
{
    return poll(&(struct pollfd){ node->context->fd, POLLIN, 0 }, 1, (int)timeout_ms) > 0;
}

static bool is_accepted(RedisNode *node, redisReply *reply)
{
    const bool accepted = reply && reply->type != REDIS_REPLY_ERROR;
    if (!accepted)
        redis_node_fail(node, reply ? reply->str : NULL);
    freeReplyObject(reply);
    return accepted;
}

static bool introduce(RedisNode *node, const RedisAccess *access)
{
    redisContext *context = node->context;
#ifdef SECKILL_REDIS_TLS
    if (access->tls && redisInitiateSSLWithContext(context, access->tls) != REDIS_OK)
        return is_accepted(node, NULL);
#endif
    const char *user = access->user ? access->user : "default";
    return (!access->password ||
            is_accepted(node, redisCommand(context, "AUTH %s %s", user, access->password))) &&
           (!access->database ||
            is_accepted(node, redisCommand(context, "SELECT %s", access->database))) &&
           is_accepted(node, redisCommand(context, "PING"));
}

bool redis_node_connect(RedisNode *node, const RedisAccess *access)
{
    const int64_t began_ms = clock_steady_ms();
    if (began_ms < node->resting_until_ms)
        return false;
    const struct timeval timeout = as_timeval(*node->failure ? PROBE_MS : REDIS_TIMEOUT_MS);
    node->context = node->port ? redisConnectWithTimeout(node->host, node->port, timeout)
                               : redisConnectUnixWithTimeout(node->host, timeout);
    INVARIANT(node->context != NULL);

    if (node->context->err || redisSetTimeout(node->context, timeout) != REDIS_OK) {
        redis_node_fail(node, NULL);
    } else if (introduce(node, access)) {
        redisSetTimeout(node->context, as_timeval(REDIS_TIMEOUT_MS));
        if (node->port)
            redisEnableKeepAlive(node->context);
        *node->failure = '\0';
        return true;
    }
    if (clock_steady_ms() - began_ms >= PROBE_MS)
        node->resting_until_ms = clock_steady_ms() + REST_MS;
    return false;
}

void redis_node_append(RedisNode *node, Arena *arena, const Str *words, size_t count)
{
    const char **starts = ARENA_NEW(arena, const char *, count);
    size_t *lengths = ARENA_NEW(arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        starts[i] = words[i].ptr;
        lengths[i] = words[i].len;
    }
    INVARIANT(redisAppendCommandArgv(node->context, (int)count, starts, lengths) == REDIS_OK);
    node->has_unsent = true;
}

bool redis_node_flush(RedisNode *node)
{
    const int64_t deadline_ms = clock_steady_ms() + REDIS_TIMEOUT_MS;
    for (int done = 0; node->has_unsent; node->has_unsent &= !done) {
        if (redisBufferWrite(node->context, &done) != REDIS_OK)
            redis_node_fail(node, NULL);
        else if (!done && clock_steady_ms() >= deadline_ms)
            redis_node_fail(node, "timed out");
    }
    return node->context != NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): hiredis bounds the depth of a reply.
Reply redis_node_copy_reply(Arena *arena, const redisReply *raw)
{
    Reply reply = { .text = STR(""), .integer = raw->integer, .count = raw->elements };
    if (raw->str)
        reply.text = (Str){ arena_copy(arena, raw->str, raw->len), raw->len };
    Reply *items = ARENA_NEW(arena, Reply, raw->elements);
    for (size_t i = 0; i < raw->elements; i++)
        items[i] = redis_node_copy_reply(arena, raw->element[i]);
    reply.items = items;
    return reply;
}

Error redis_node_read(RedisNode *node, Arena *arena, Reply *reply)
{
    *reply = (Reply){ .text = STR("") };
    redisReply *raw = NULL;
    if (node->context && redisGetReply(node->context, (void **)&raw) != REDIS_OK)
        redis_node_fail(node, NULL);
    if (!raw)
        return fail(ERR_UNAVAILABLE, "Redis does not answer; try again");

    const bool refused = raw->type == REDIS_REPLY_ERROR;
    const Error error = refused ? failf(arena, ERR_UNAVAILABLE, REDIS_REFUSED "%s", raw->str) : OK;
    if (!refused)
        *reply = redis_node_copy_reply(arena, raw);
    freeReplyObject(raw);
    return error;
}

Error redis_node_ask(RedisNode *node, Arena *arena, const char *command, Reply *reply)
{
    Buffer words = { .arena = arena };
    for (Str rest = str_of(command); rest.len;)
        *BUFFER_PUSH(&words, Str) = str_cut(&rest, ' ');
    if (node->context) {
        redis_node_append(node, arena, BUFFER_ITEMS(&words, Str), BUFFER_COUNT(&words, Str));
        redis_node_flush(node);
    }
    return redis_node_read(node, arena, reply);
}
