/* The Idempotency-Key header. Without one, every request is new. */
#pragma once

#include "request.h"

/* 0 without a key. */
MUST_CHECK Error idempotency_key_hash(const Request *request, int64_t *hash);

/* Sets `*seen` if this caller has already done this on this path. */
MUST_CHECK Error idempotency_use_key(const Request *request, const char *meaning, bool *seen);

/* Sets `*id` to what this caller has already made with this key, path and body; else to 0. */
MUST_CHECK Error idempotency_recall_made(const Request *request, int64_t *id);

/* Answers 201, and keeps `id` for a retry. In the same transaction as the recall. */
MUST_CHECK Error idempotency_reply_made(Request *request, int64_t id);
