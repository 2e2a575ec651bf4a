#include "base/emit.h"

#include "base/clock.h"

static void add_quoted(Buffer *json, const char *text)
{
    buffer_add(json, STR("\""));
    for (;; text++) {
        const char *plain = text;
        while ((unsigned char)*text >= ' ' && *text != '"' && *text != '\\')
            text++;
        buffer_add(json, (Str){ plain, (size_t)(text - plain) });
        if (!*text)
            break;
        if (*text == '"' || *text == '\\')
            buffer_add(json, (Str){ (char[]){ '\\', *text }, 2 });
        else
            buffer_printf(json, "\\u%04x", (unsigned)*text);
    }
    buffer_add(json, STR("\""));
}

/* The last byte written tells whether a comma is due, so no depth is kept. */
static void begin_value(Buffer *json, const char *key)
{
    if (json->len && json->ptr[json->len - 1] != '{' && json->ptr[json->len - 1] != '[')
        buffer_add(json, STR(","));
    if (key) {
        add_quoted(json, key);
        buffer_add(json, STR(":"));
    }
}

void emit_raw(Buffer *json, const char *key, Str value)
{
    begin_value(json, key);
    buffer_add(json, value);
}

void emit_object(Buffer *json, const char *key)
{
    emit_raw(json, key, STR("{"));
}

void emit_object_end(Buffer *json)
{
    buffer_add(json, STR("}"));
}

void emit_array(Buffer *json, const char *key)
{
    emit_raw(json, key, STR("["));
}

void emit_array_end(Buffer *json)
{
    buffer_add(json, STR("]"));
}

void emit_null(Buffer *json, const char *key)
{
    emit_raw(json, key, STR("null"));
}

void emit_bool(Buffer *json, const char *key, bool value)
{
    emit_raw(json, key, value ? STR("true") : STR("false"));
}

void emit_int(Buffer *json, const char *key, int64_t value)
{
    emit_raw(json, key, str_from_int(json->arena, value));
}

void emit_int_or_null(Buffer *json, const char *key, int64_t value)
{
    emit_raw(json, key, value ? str_from_int(json->arena, value) : STR("null"));
}

void emit_text(Buffer *json, const char *key, const char *text)
{
    if (!text) {
        emit_null(json, key);
        return;
    }
    begin_value(json, key);
    add_quoted(json, text);
}

void emit_id(Buffer *json, const char *key, int64_t id)
{
    emit_text(json, key, id ? str_from_int(json->arena, id).ptr : NULL);
}

void emit_time(Buffer *json, const char *key, int64_t instant_ms)
{
    if (instant_ms)
        emit_text(json, key, clock_format(instant_ms).text);
    else
        emit_null(json, key);
}
