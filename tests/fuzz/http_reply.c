/* Any bytes are a reply, the start of one or none; and no reply is whole before its last byte. */
#include "base/arena.h"

/* The parser belongs to the command, which is no library. */
#include "../../deploy/cli/rehearse/http_reply.c" // NOLINT(bugprone-suspicious-include)

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = { 0 };
    char *copy = arena_copy(&arena, bytes, size);
    HttpReply reply;
    if (http_reply_parse(copy, size, &reply) == HTTP_REPLY_WHOLE) {
        INVARIANT(reply.status >= 200 && reply.status <= 599);
        INVARIANT(reply.body.ptr > copy && reply.body.ptr + reply.body.len <= copy + size);
        for (size_t part = 0; part < size; part++)
            INVARIANT(http_reply_parse(arena_copy(&arena, bytes, part), part, &reply) ==
                      HTTP_REPLY_PARTIAL);
    } else {
        INVARIANT(str_equal((Str){ copy, size }, (Str){ (const char *)bytes, size }));
    }
    arena_close(&arena);
    return 0;
}
