/*
 * The network side of a crowd's browsers: one thread that sends each request when it is due, from
 * its browser's own loopback address, to one port of 127.0.0.1.
 */
#pragma once

#include "base/buffer.h"
#include "rehearse/http_reply.h"

typedef struct Browsers Browsers;
typedef struct Link Link;

typedef struct {
    uint32_t number; /* Gives it its address. */
    Link *kept;
} Browser;

typedef struct {
    Browser *browser;
    bool is_background; /* Goes last when this thread cannot keep up. */
    bool is_pending;
    int64_t due_us, sent_us;
    int64_t arrived_us; /* By the kernel's stamp, so without the wait for this thread. */
    size_t sent_size, received_size;
} Fetch;

typedef struct {
    void *context;
    /* Writes the request that has come due, or returns false if the reader has left the page. */
    bool (*compose)(void *context, Fetch *fetch, Buffer *request);
    /* The reply lasts until this returns. */
    void (*finish)(void *context, Fetch *fetch, const HttpReply *reply);
} FetchHandler;

typedef struct {
    int64_t limit, most_open, opened;
    int64_t closed_for_room; /* Those that a real browser would have kept. */
} LinkCounts;

/* Raises the limit on open files. Instants count from `began_at_ms`. */
Browsers *browsers_open(Arena *arena, int port, int64_t began_at_ms, FetchHandler handler);
LinkCounts browsers_close(Browsers *browsers);

int64_t browsers_now_us(const Browsers *browsers);

/* `fetch` must not be pending, and must not move while it is. */
void browsers_schedule(Browsers *browsers, Fetch *fetch, int64_t due_us);

/* Sends what is due and reads what has come. NULL, or why this machine cannot go on. */
MUST_CHECK const char *browsers_turn(Browsers *browsers);

bool browsers_are_busy(const Browsers *browsers);
