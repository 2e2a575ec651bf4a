/* Many requests at once. */
#pragma once

#include "http.h"

enum { CROWD_CONNECTIONS = 128 };

typedef struct Crowd Crowd;

typedef struct {
    const Response *items; /* In the order of the requests. */
    size_t count;
} Responses;

/* Returns when all have been answered. */
Responses api_send_all(Shop *shop, const Request *requests, size_t count);
Responses api_send_copies(Shop *shop, Request request, size_t count);

/* The same in steps, to do something in the middle of a rush. Requests stay in flight between. */
Crowd *crowd_start(Shop *shop, const Request *requests, size_t count);
void crowd_advance(Crowd *crowd, size_t answered_in_all);

/* Moves it on without waiting. True once all have been answered. */
bool crowd_poll(Crowd *crowd);

Responses crowd_finish(Crowd *crowd);

size_t count_status(Responses responses, int status);
size_t count_code(Responses responses, const char *code);
