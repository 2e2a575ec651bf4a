#include "store/redis.h"

#include "base/clock.h"
#include "base/log.h"
#include "store/lua_library.h"

#include <hiredis/hiredis.h>
#include <poll.h>
#include <stdlib.h>

#define SOCKET_PATH "run/redis.sock"

struct Redis {
    redisContext *context; /* NULL while there is no connection. */
    int64_t connections_made;
    bool listening, reported_down;
    Arena lasting;
    LuaLibrary library;
};

Redis *redis_open(void)
{
    Redis *redis = calloc(1, sizeof *redis);
    INVARIANT(redis != NULL);
    redis->library = lua_library_build(&redis->lasting);
    return redis;
}

void redis_close(Redis *redis)
{
    if (!redis)
        return;
    redisFree(redis->context);
    arena_close(&redis->lasting);
    free(redis);
}

int64_t redis_connections_made(const Redis *redis)
{
    return redis->connections_made;
}

int redis_socket(const Redis *redis)
{
    return redis->context->fd;
}

static void disconnect(Redis *redis)
{
    redisFree(redis->context);
    redis->context = NULL;
    redis->listening = false;
}

static Error fail_connection(Redis *redis, Call *calls, size_t count, const char *cause)
{
    if (!redis->reported_down)
        log_error("Redis does not answer: %s", cause);
    redis->reported_down = true;
    disconnect(redis);

    const Error error = fail(ERR_UNAVAILABLE, "Redis does not answer; try again");
    for (size_t i = 0; i < count; i++)
        calls[i].error = error;
    return error;
}

void redis_abandon(Redis *redis, Call *calls, size_t count)
{
    fail_connection(redis, calls, count, "timed out");
}

static bool is_readable(const Redis *redis, int64_t timeout_ms)
{
    return poll(&(struct pollfd){ redis->context->fd, POLLIN, 0 }, 1, (int)timeout_ms) > 0;
}

static bool ensure_connected(Redis *redis)
{
    /* An idle connection that is readable was closed by a Redis that has since restarted. */
    if (redis->context && !redis->listening && is_readable(redis, 0))
        disconnect(redis);
    if (redis->context)
        return true;

    const struct timeval timeout = { REDIS_TIMEOUT_MS / 1000, REDIS_TIMEOUT_MS % 1000 * 1000L };
    redis->context = redisConnectUnixWithTimeout(SOCKET_PATH, timeout);
    INVARIANT(redis->context != NULL);
    redis->connections_made++;
    return !redis->context->err && redisSetTimeout(redis->context, timeout) == REDIS_OK;
}

bool redis_connects(Redis *redis)
{
    if (!ensure_connected(redis))
        disconnect(redis);
    return redis->context != NULL;
}

static void append_call(const Redis *redis, const Call *call)
{
    Arena *arena = call->keys.arena;
    Buffer words = { .arena = arena };
    *BUFFER_PUSH(&words, Str) = STR("FCALL");
    *BUFFER_PUSH(&words, Str) =
        str_of(arena_printf(arena, "%s%s", redis->library.prefix, call->function));
    *BUFFER_PUSH(&words, Str) = str_from_int(arena, (int64_t)BUFFER_COUNT(&call->keys, Str));
    buffer_add(&words, buffer_str(&call->keys));
    buffer_add(&words, buffer_str(&call->arguments));

    const size_t count = BUFFER_COUNT(&words, Str);
    const char **starts = ARENA_NEW(arena, const char *, count);
    size_t *lengths = ARENA_NEW(arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        starts[i] = BUFFER_ITEMS(&words, Str)[i].ptr;
        lengths[i] = BUFFER_ITEMS(&words, Str)[i].len;
    }
    INVARIANT(redisAppendCommandArgv(redis->context, (int)count, starts, lengths) == REDIS_OK);
}

Error redis_send(Redis *redis, Call *calls, size_t count)
{
    if (!ensure_connected(redis))
        return fail_connection(redis, calls, count, redis->context->errstr);
    for (size_t i = 0; i < count; i++)
        append_call(redis, &calls[i]);

    const int64_t deadline_ms = clock_steady_ms() + REDIS_TIMEOUT_MS;
    for (int done = 0; !done;) {
        if (redisBufferWrite(redis->context, &done) != REDIS_OK)
            return fail_connection(redis, calls, count, redis->context->errstr);
        if (!done && clock_steady_ms() >= deadline_ms)
            return fail_connection(redis, calls, count, "timed out");
    }
    return OK;
}

// NOLINTNEXTLINE(misc-no-recursion): our functions nest their replies two deep.
static Reply copy_reply(Arena *arena, const redisReply *raw)
{
    Reply reply = { .text = STR(""), .integer = raw->integer, .count = raw->elements };
    if (raw->str)
        reply.text = (Str){ arena_copy(arena, raw->str, raw->len), raw->len };
    Reply *items = ARENA_NEW(arena, Reply, raw->elements);
    for (size_t i = 0; i < raw->elements; i++)
        items[i] = copy_reply(arena, raw->element[i]);
    reply.items = items;
    return reply;
}

/* False if the connection has failed. */
static bool read_reply(Redis *redis, Call *call)
{
    redisReply *raw;
    if (redisGetReply(redis->context, (void **)&raw) != REDIS_OK)
        return false;
    Arena *arena = call->keys.arena;
    const bool refused = raw->type == REDIS_REPLY_ERROR;
    call->error = refused ? failf(arena, ERR_UNAVAILABLE, "Redis refused: %s", raw->str) : OK;
    call->reply = refused ? (Reply){ .text = STR("") } : copy_reply(arena, raw);
    freeReplyObject(raw);
    return true;
}

static bool lacks_function(const Call *call)
{
    return call->error.code && strstr(call->error.detail, "Function not found");
}

/* A new or emptied Redis has no functions: load them, and repeat the calls that found none. */
static bool load_and_repeat(Redis *redis, Call *calls, size_t count)
{
    redisAppendCommand(redis->context, "FUNCTION LOAD REPLACE %s", redis->library.source);
    for (size_t i = 0; i < count; i++) {
        if (lacks_function(&calls[i]))
            append_call(redis, &calls[i]);
    }
    Call load = call_of(calls->keys.arena, "load", 0);
    if (!read_reply(redis, &load))
        return false;
    if (load.error.code)
        log_error("cannot load the functions: %s", load.error.detail);
    for (size_t i = 0; i < count; i++) {
        if (lacks_function(&calls[i]) && !read_reply(redis, &calls[i]))
            return false;
    }
    return true;
}

Error redis_receive(Redis *redis, Call *calls, size_t count)
{
    bool functions_missing = false;
    for (size_t i = 0; i < count; i++) {
        if (!read_reply(redis, &calls[i]))
            return fail_connection(redis, calls, count, redis->context->errstr);
        functions_missing |= lacks_function(&calls[i]);
    }
    if (functions_missing && !load_and_repeat(redis, calls, count))
        return fail_connection(redis, calls, count, redis->context->errstr);

    redis->reported_down = false;
    for (size_t i = 0; i < count; i++)
        TRY(calls[i].error);
    return OK;
}

Error redis_run(Redis *redis, Call *calls, size_t count)
{
    if (count == 0)
        return OK;
    TRY(redis_send(redis, calls, count));
    return redis_receive(redis, calls, count);
}

static bool start_listening(Redis *redis)
{
    if (!ensure_connected(redis))
        return false;
    redisReply *reply = redisCommand(redis->context, "SUBSCRIBE " WAKE_CHANNEL);
    redis->listening = reply && reply->type == REDIS_REPLY_ARRAY;
    freeReplyObject(reply);
    return redis->listening;
}

void redis_await_wake_ups(Redis *redis, int64_t timeout_ms, Buffer *woken)
{
    if (!redis->listening && !start_listening(redis)) {
        disconnect(redis);
        clock_sleep_ms(timeout_ms);
        return;
    }
    if (is_readable(redis, timeout_ms) && redisBufferRead(redis->context) != REDIS_OK) {
        disconnect(redis);
        return;
    }
    redisReply *raw;
    while (redisGetReplyFromReader(redis->context, (void **)&raw) == REDIS_OK && raw) {
        *BUFFER_PUSH(woken, int64_t) = reply_int(reply_item(copy_reply(woken->arena, raw), 2));
        freeReplyObject(raw);
    }
}
