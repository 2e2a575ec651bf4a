/* Requests that make something. With an Idempotency-Key, a retry gets the same id again. */
#pragma once

#include "request.h"

/* Sets `*id` to what this caller has already made with this key, path and body; else to 0. */
MUST_CHECK Error creation_recall(const Request *request, int64_t *id);

/* Answers 201, and keeps `id` for a retry. In the same transaction as the other. */
MUST_CHECK Error creation_reply(Request *request, int64_t id);
