/* Sends each call to the server that has its tag, and repeats those that Redis did not run. */
#include "store/redis_shards.h"

#include "base/clock.h"
#include "base/log.h"
#include "store/redis_tls.h"

#include <stdlib.h>

enum { ATTEMPTS_MAX = 25, MIGRATION_WAIT_MS = 20 };

Error redis_open(Redis **redis, Arena *arena, const Settings *settings)
{
    Redis *opened = *redis = calloc(1, sizeof *opened);
    INVARIANT(opened != NULL);
    opened->library = lua_library_build(&opened->lasting);
    opened->nodes.arena = &opened->lasting;
    TRY(redis_node_parse_urls(settings, arena, &opened->access, &opened->nodes));

    RedisNode *first = *BUFFER_ITEMS(&opened->nodes, RedisNode *);
    for (int tag = 0; tag < TAG_COUNT; tag++)
        opened->owners[tag] = first;
    opened->map_is_stale = first->port != 0;
    opened->mapped_at_ms = -HOUR_MS;
    return OK;
}

void redis_close(Redis *redis)
{
    if (!redis)
        return;
    for (size_t i = 0; i < BUFFER_COUNT(&redis->nodes, RedisNode *); i++)
        redis_node_disconnect(BUFFER_ITEMS(&redis->nodes, RedisNode *)[i]);
    redis_tls_close(&redis->access);
    arena_close(&redis->lasting);
    free(redis);
}

int64_t redis_connections_made(const Redis *redis)
{
    return redis->connections_made;
}

int redis_socket(const Redis *redis)
{
    return redis->awaited->context->fd;
}

bool redis_connects(Redis *redis)
{
    for (size_t i = 0; i < BUFFER_COUNT(&redis->nodes, RedisNode *); i++) {
        if (redis_shards_reach(redis, BUFFER_ITEMS(&redis->nodes, RedisNode *)[i]))
            return true;
    }
    return false;
}

static void give_up(Redis *redis, Call *call)
{
    call->error = fail(ERR_UNAVAILABLE, "Redis does not answer; try again");
    call->reply = (Reply){ .text = STR("") };
    call->node = NULL;
    redis->map_is_stale |= redis->owners[call->tag]->port != 0;
}

static void append_call(const Redis *redis, Call *call, RedisNode *node)
{
    Arena *arena = call->keys.arena;
    Buffer name = { .arena = arena }, words = { .arena = arena };
    buffer_add_text(&name, redis->library.prefix);
    buffer_add_text(&name, call->function);
    *BUFFER_PUSH(&words, Str) = STR("FCALL");
    *BUFFER_PUSH(&words, Str) = buffer_str(&name);
    *BUFFER_PUSH(&words, Str) = str_from_int(arena, (int64_t)BUFFER_COUNT(&call->keys, Str));
    buffer_add(&words, buffer_str(&call->keys));
    buffer_add(&words, buffer_str(&call->arguments));
    redis_node_append(node, arena, BUFFER_ITEMS(&words, Str), BUFFER_COUNT(&words, Str));
    call->node = node;
}

/* Sends the calls that `only` picks, or all. False if no server took any. */
static bool send_some(Redis *redis, Call *calls, size_t count, bool (*only)(const Call *))
{
    redis_shards_refresh(redis, calls->keys.arena);
    uint64_t unreachable_tags = 0;
    for (Call *call = calls; call < calls + count; call++) {
        RedisNode *node = redis->owners[call->tag];
        if (only && !only(call))
            continue;
        if (!(unreachable_tags >> call->tag & 1) &&
            (node->has_unsent || redis_shards_reach(redis, node))) {
            append_call(redis, call, node);
            continue;
        }
        for (int tag = 0; tag < TAG_COUNT; tag++)
            unreachable_tags |= (uint64_t)(redis->owners[tag] == node) << tag;
        give_up(redis, call);
    }
    redis->awaited = NULL;
    for (Call *call = calls; call < calls + count; call++) {
        if (call->node && !redis_node_flush(call->node))
            give_up(redis, call);
        redis->awaited = redis->awaited ? redis->awaited : call->node;
    }
    return redis->awaited != NULL;
}

Error redis_send(Redis *redis, Call *calls, size_t count)
{
    return send_some(redis, calls, count, NULL) ? OK : calls->error;
}

static bool was_refused(const Call *call, const char *refusal)
{
    return call->error.code && str_starts_with(str_of(call->error.detail), STR(REDIS_REFUSED)) &&
           str_starts_with(str_of(call->error.detail + strlen(REDIS_REFUSED)), str_of(refusal));
}

static bool lacks_function(const Call *call)
{
    return was_refused(call, "ERR Function not found");
}

/* After any of these the function has not run, so sending it again cannot do anything twice. */
static bool may_repeat(const Call *call)
{
    return lacks_function(call) || was_refused(call, "MOVED ") || was_refused(call, "ASK ") ||
           was_refused(call, "TRYAGAIN");
}

/* A new, emptied or promoted server gets the functions when it is first found without them. */
static void load_functions(const Redis *redis, Arena *arena, RedisNode *node)
{
    if (!node->context)
        return;
    const Str words[] = { STR("FUNCTION"), STR("LOAD"), STR("REPLACE"),
                          str_of(redis->library.source) };
    redis_node_append(node, arena, words, COUNT_OF(words));
    redis_node_flush(node);
    Reply reply;
    const Error error = redis_node_read(node, arena, &reply);
    if (error.code)
        log_error("cannot load the functions: %s", error.detail);
}

/* The slot is on its way to `node`, which takes a call for it only when told that we were sent. */
static void follow_ask(Redis *redis, Call *call, RedisNode *node)
{
    Arena *arena = call->keys.arena;
    Reply ignored;
    for (int attempt = 0; attempt < 2; attempt++) {
        if (!redis_shards_reach(redis, node) ||
            redis_node_ask(node, arena, "ASKING", &ignored).code)
            return;
        append_call(redis, call, node);
        redis_node_flush(node);
        call->error = redis_node_read(node, arena, &call->reply);
        call->node = NULL;
        if (!lacks_function(call))
            return;
        load_functions(redis, arena, node);
    }
}

/* Removes the causes for which calls were refused. False if there is nothing to send again. */
static bool prepare_repeat(Redis *redis, Call *calls, size_t count)
{
    bool repeats = false, waits = false;
    const RedisNode *loaded = NULL;
    for (Call *call = calls; call < calls + count; call++) {
        RedisNode *sender = redis->owners[call->tag];
        INVARIANT(sender != NULL);
        const bool moved = was_refused(call, "MOVED "), asks = was_refused(call, "ASK ");
        RedisNode *named =
            moved || asks ? redis_shards_named(redis, sender, strrchr(call->error.detail, ' ') + 1)
                          : NULL;
        if (named && asks) {
            follow_ask(redis, call, named);
        } else if (named && named != sender) {
            redis->owners[call->tag] = named;
            redis->connections_made++;
        } else if (lacks_function(call) && sender != loaded) {
            load_functions(redis, call->keys.arena, sender);
            loaded = sender;
        }
        redis->map_is_stale |= moved || was_refused(call, "CLUSTERDOWN");
        /* A primary that was made a replica: the name in the URL may lead to the new one. */
        if (was_refused(call, "READONLY") && sender->context)
            redis_node_fail(sender, "it is a replica");
        waits |= was_refused(call, "TRYAGAIN");
        repeats |= may_repeat(call);
    }
    if (waits)
        clock_sleep_ms(MIGRATION_WAIT_MS);
    return repeats;
}

static void read_replies(Redis *redis, Call *calls, size_t count)
{
    for (Call *call = calls; call < calls + count; call++) {
        RedisNode *node = call->node;
        if (!node)
            continue;
        call->error = redis_node_read(node, call->keys.arena, &call->reply);
        call->node = NULL;
        if (!node->context)
            give_up(redis, call);
    }
}

void redis_abandon(Redis *redis, Call *calls, size_t count)
{
    for (Call *call = calls; call < calls + count; call++) {
        RedisNode *node = call->node;
        if (!node)
            call->error = fail(ERR_UNAVAILABLE, "Redis does not answer; try again");
        else if (node->context && !redis_node_is_readable(node, 0))
            redis_node_time_out(node);
    }
    read_replies(redis, calls, count);
}

Error redis_receive(Redis *redis, Call *calls, size_t count)
{
    read_replies(redis, calls, count);
    for (int attempt = 1; attempt < ATTEMPTS_MAX && prepare_repeat(redis, calls, count);
         attempt++) {
        send_some(redis, calls, count, may_repeat);
        read_replies(redis, calls, count);
    }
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

Error redis_run_some(Redis *redis, Call *calls, size_t count)
{
    const Error error = redis_run(redis, calls, count);
    for (size_t i = 0; i < count; i++) {
        if (!calls[i].error.code)
            return OK;
    }
    return error;
}

void redis_try(Redis *redis, Call *calls, size_t count)
{
    const Error first = redis_run(redis, calls, count);
    (void)first;
}
