/* Whatever the bytes, checking a record ends in a verdict, and only a whole one passes. */
#include "shop/draw_record.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = { 0 };
    DrawRecord record;
    const Error error = draw_record_verify(&arena, (Str){ (const char *)bytes, size }, &record);
    INVARIANT(error.code ? error.detail != NULL : record.draw.secret && record.draw.tickets_hash);
    arena_close(&arena);
    return 0;
}
