/* What both providers' protocols are made of. */
#pragma once

#include "base/fields.h"
#include "providers/provider.h"

const char *wire_percent_encode(Arena *arena, const char *text);

/* `base`, without any last slash, and then `path`. */
const char *wire_url(Arena *arena, const char *base, const char *path);

/* The buyer's page of an order, with `query` after its id. */
const char *wire_order_url(const Exchange *exchange, const char *order_id, const char *query);

/* Whether a signed time, in seconds, is within five minutes of ours. */
bool wire_is_fresh(Str seconds, int64_t now_ms);

/* Providers add fields and kinds at will, so what is absent or of another type is NULL or 0. */
const char *wire_text(Fields object, const char *key);
int64_t wire_amount(Fields object, const char *key);

/* Whether `text` is one of `words`, which are separated by spaces. */
bool wire_is_among(const char *text, const char *words);
