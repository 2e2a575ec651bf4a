#include "store/redis_node.h"

#include "base/clock.h"
#include "base/log.h"
#include "store/redis_tls.h"

#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>

enum { PROBE_LIFE_MS = 2000, SILENCE_MS = REDIS_TIMEOUT_MS / 2 };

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
    redisFree(node->probe);
    node->context = node->probe = NULL;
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

static void start_probe(RedisNode *node)
{
    redisFree(node->probe);
    node->probe = node->port ? redisConnectNonBlock(node->host, node->port)
                             : redisConnectUnixNonBlock(node->host);
    INVARIANT(node->probe != NULL);
    node->probed_at_ms = clock_steady_ms();
    node->probe_sent = false;
}

/* Any answer will do, also a refusal or a hang-up: a real connection will not hang either. */
static bool probe_is_answered(RedisNode *node)
{
    static const char ping[] = "PING\r\n";
    const int socket = node->probe->fd;
    if (!node->probe_sent)
        node->probe_sent = send(socket, ping, sizeof ping - 1, MSG_NOSIGNAL) > 0;
    if (node->probe->err || poll(&(struct pollfd){ socket, POLLIN, 0 }, 1, 0) > 0)
        return true;
    if (clock_steady_ms() - node->probed_at_ms > PROBE_LIFE_MS)
        start_probe(node);
    return false;
}

void redis_node_time_out(RedisNode *node)
{
    redis_node_fail(node, "timed out");
    start_probe(node);
    probe_is_answered(node);
}

static void note_failure(RedisNode *node, int64_t began_ms, const char *cause)
{
    if (clock_steady_ms() - began_ms >= SILENCE_MS)
        redis_node_time_out(node);
    else
        redis_node_fail(node, cause);
}

/* Leaves the cause of a refusal in the context. Redis quotes the words of an unknown command. */
static bool is_accepted(redisContext *context, redisReply *reply)
{
    const bool accepted = reply && reply->type != REDIS_REPLY_ERROR;
    if (reply && !accepted) {
        const bool quotes = str_starts_with(str_of(reply->str), STR("ERR unknown command"));
        snprintf(context->errstr, sizeof context->errstr, "%s",
                 quotes ? "it does not know AUTH, SELECT or PING" : reply->str);
    }
    freeReplyObject(reply);
    return accepted;
}

/* NULL, or why the server cannot be used. */
static const char *introduce(const RedisNode *node, const RedisAccess *access)
{
    redisContext *context = node->context;
    if (context->err || redisSetTimeout(context, as_timeval(REDIS_TIMEOUT_MS)) != REDIS_OK)
        return context->errstr;
    const char *problem = access->tls ? redis_tls_start(node, access) : NULL;
    if (problem)
        return problem;
    const char *user = access->user ? access->user : "default";
    const bool accepted =
        (!access->password ||
         is_accepted(context, redisCommand(context, "AUTH %s %s", user, access->password))) &&
        (!access->database ||
         is_accepted(context, redisCommand(context, "SELECT %s", access->database))) &&
        is_accepted(context, redisCommand(context, "PING"));
    return accepted ? NULL : context->errstr;
}

bool redis_node_connect(RedisNode *node, const RedisAccess *access)
{
    if (node->probe && !probe_is_answered(node))
        return false;
    redis_node_disconnect(node);
    const int64_t began_ms = clock_steady_ms();
    const struct timeval timeout = as_timeval(REDIS_TIMEOUT_MS);
    node->context = node->port ? redisConnectWithTimeout(node->host, node->port, timeout)
                               : redisConnectUnixWithTimeout(node->host, timeout);
    INVARIANT(node->context != NULL);

    const char *problem = introduce(node, access);
    if (problem) {
        note_failure(node, began_ms, problem);
        return false;
    }
    if (node->port)
        redisEnableKeepAlive(node->context);
    *node->failure = '\0';
    return true;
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
    const int64_t began_ms = clock_steady_ms();
    for (int done = 0; node->has_unsent; node->has_unsent &= !done) {
        if (redisBufferWrite(node->context, &done) != REDIS_OK ||
            (!done && clock_steady_ms() - began_ms >= REDIS_TIMEOUT_MS))
            note_failure(node, began_ms, NULL);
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
    const int64_t began_ms = clock_steady_ms();
    if (node->context && redisGetReply(node->context, (void **)&raw) != REDIS_OK)
        note_failure(node, began_ms, NULL);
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
