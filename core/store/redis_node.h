/* One Redis server, and our connection to it. */
#pragma once

#include "store/redis.h"

#include <hiredis.h>

#define REDIS_REFUSED "Redis refused: "

/* What `redis.url` says, which holds for every node of a Cluster. */
typedef struct {
    const char *user, *password, *database; /* Each may be NULL. */
    void *tls;                              /* OpenSSL's context, for a rediss: URL. */
    const char *tls_host;
} RedisAccess;

typedef struct {
    const char *host; /* With a port of 0, the path of a unix socket. */
    int port;
    redisContext *context; /* NULL while there is no connection. */
    char failure[160];     /* Why there is none. Empty once it has answered again. */
    redisContext *probe;   /* After a time-out: a PING that nobody waits for. */
    int64_t probed_at_ms;
    bool probe_sent;
    bool has_unsent;
} RedisNode;

/* Adds to `nodes` a RedisNode pointer for each URL in `settings`, in the buffer's arena. */
MUST_CHECK Error redis_node_parse_urls(const Settings *settings, Arena *problems,
                                       RedisAccess *access, Buffer *nodes);

/* False, with `failure` set, if it cannot be reached or will not let us in. */
bool redis_node_connect(RedisNode *node, const RedisAccess *access);

/* Ends the probe too. */
void redis_node_disconnect(RedisNode *node);

/* Disconnects, and logs the first failure of a run. A NULL cause is the connection's own. */
void redis_node_fail(RedisNode *node, const char *cause);

/* The same for a server that is silent: nothing waits for it again until it has spoken. */
void redis_node_time_out(RedisNode *node);

bool redis_node_is_readable(const RedisNode *node, int64_t timeout_ms);

void redis_node_append(RedisNode *node, Arena *arena, const Str *words, size_t count);
bool redis_node_flush(RedisNode *node);

/* Redis's refusal is `unavailable` with its text. A failed connection leaves `context` NULL. */
MUST_CHECK Error redis_node_read(RedisNode *node, Arena *arena, Reply *reply);

/* One whole command, its words separated by spaces. Never for a user's text. */
MUST_CHECK Error redis_node_ask(RedisNode *node, Arena *arena, const char *command, Reply *reply);

Reply redis_node_copy_reply(Arena *arena, const redisReply *raw);
const char *redis_node_name(Arena *arena, const RedisNode *node);
