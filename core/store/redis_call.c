/* Building a call and reading its reply. No I/O. */
#include "store/redis.h"

Call call_of(Arena *arena, const char *function, int tag)
{
    return (Call){ function, tag, .keys = { .arena = arena }, .arguments = { .arena = arena } };
}

void call_key(Call *call, const char *name, int64_t id)
{
    Buffer key = { .arena = call->keys.arena };
    buffer_add(&key, STR("sk:{"));
    buffer_add_int(&key, call->tag);
    buffer_add(&key, STR("}:"));
    buffer_add_text(&key, name);
    if (id) {
        buffer_add(&key, STR(":"));
        buffer_add_int(&key, id);
    }
    *BUFFER_PUSH(&call->keys, Str) = buffer_str(&key);
}

void call_add(Call *call, Str bytes)
{
    *BUFFER_PUSH(&call->arguments, Str) = bytes;
}

void call_add_int(Call *call, int64_t value)
{
    call_add(call, str_from_int(call->arguments.arena, value));
}

Reply reply_item(Reply reply, size_t index)
{
    return index < reply.count ? reply.items[index] : (Reply){ .text = STR("") };
}

int64_t reply_int(Reply reply)
{
    int64_t value = reply.integer;
    str_to_int(reply.text, &value);
    return value;
}
