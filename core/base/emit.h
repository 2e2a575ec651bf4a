/* Writes JSON straight into a buffer. `key` is NULL at the top and inside an array. */
#pragma once

#include "base/buffer.h"

void emit_object(Buffer *json, const char *key);
void emit_object_end(Buffer *json);
void emit_array(Buffer *json, const char *key);
void emit_array_end(Buffer *json);

void emit_null(Buffer *json, const char *key);
void emit_bool(Buffer *json, const char *key, bool value);
void emit_int(Buffer *json, const char *key, int64_t value);

/* These write null for NULL or zero. Text must be UTF-8. */
void emit_text(Buffer *json, const char *key, const char *text);
void emit_id(Buffer *json, const char *key, int64_t id);
void emit_time(Buffer *json, const char *key, int64_t instant_ms);
void emit_int_or_null(Buffer *json, const char *key, int64_t value);

/* `value` is JSON already. */
void emit_raw(Buffer *json, const char *key, Str value);
