/* Calls of the shop's Redis functions, many to a round trip. */
#pragma once

#include "base/buffer.h"
#include "base/settings.h"
#include "shop/error.h"

/* Under 2 s, so that buying answers by then while Redis is frozen. */
enum { REDIS_TIMEOUT_MS = 1800 };

typedef struct Redis Redis;

typedef struct Reply {
    Str text; /* Terminated; empty unless it is a string. */
    int64_t integer;
    const struct Reply *items;
    size_t count;
} Reply;

/* All keys of a call carry its tag, so that Redis Cluster keeps them together. */
typedef struct {
    const char *function;
    int tag;
    Buffer keys, arguments; /* Of Str. */
    Error error;            /* After the round: why there is no reply. */
    Reply reply;
    void *node; /* Where it was sent, until its reply has been read. */
} Call;

Call call_of(Arena *arena, const char *function, int tag);

/* Adds the key `sk:{TAG}:NAME:ID`, or `sk:{TAG}:NAME` for an id of 0. */
void call_key(Call *call, const char *name, int64_t id);

/* `bytes` must last until the round is over. */
void call_add(Call *call, Str bytes);
void call_add_int(Call *call, int64_t value);

/* An empty reply where there is no such item. */
Reply reply_item(Reply reply, size_t index);

/* The value of an integer, or of a string of digits. */
int64_t reply_int(Reply reply);

/*
 * The private Redis, or the server or Cluster of `redis.url`. Connects when first used, and again
 * after any failure. `settings` must outlive it. Close it also after an error.
 */
MUST_CHECK Error redis_open(Redis **redis, Arena *arena, const Settings *settings);
void redis_close(Redis *redis);

/* False if no Redis is there at all. */
bool redis_connects(Redis *redis);

/*
 * Refuses an outside Redis that cannot be reached, is too old, can evict keys or does not persist,
 * with the lines to change. Sets `*warning`, or NULL, for what is allowed but can lose claims.
 */
MUST_CHECK Error redis_review(Redis *redis, Arena *arena, const char **warning);

/* Grows with each new connection: the Redis behind it may hold other data than the last. */
int64_t redis_connections_made(const Redis *redis);

/* Runs each tag's calls in order, and returns the first error. A dead shard fails only its own. */
MUST_CHECK Error redis_run(Redis *redis, Call *calls, size_t count);

/* Fails only if every call has, so that a dead shard holds up no other. Look at each `error`. */
MUST_CHECK Error redis_run_some(Redis *redis, Call *calls, size_t count);

/* The same, where even that is no failure. */
void redis_try(Redis *redis, Call *calls, size_t count);

/* redis_run in two halves, for an event loop: receive once the socket is readable. */
MUST_CHECK Error redis_send(Redis *redis, Call *calls, size_t count);
int redis_socket(const Redis *redis);
MUST_CHECK Error redis_receive(Redis *redis, Call *calls, size_t count);

/* Takes the replies that have come, and gives up on the other calls. Those may still run. */
void redis_abandon(Redis *redis, Call *calls, size_t count);

/*
 * Turns this connection into a listener for wake-ups, and waits for them. `woken` gets the id of
 * each product that has new work, as an int64_t; 0 stands for work in SQL.
 */
void redis_await_wake_ups(Redis *redis, int64_t timeout_ms, Buffer *woken);
