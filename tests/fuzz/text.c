/* Decoding a query never grows it, and valid text stays valid when trimmed or folded. */
#include "base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = { 0 };
    const Str decoded = str_url_decode(&arena, (Str){ (const char *)bytes, size });
    INVARIANT(decoded.len <= size);

    int64_t number = 0;
    INVARIANT(!str_to_int(decoded, &number) || number >= 0);

    if (text_length(decoded) >= 0) {
        const char *text = arena_copy(&arena, decoded.ptr, decoded.len);
        INVARIANT(text_length(str_of(text_trim(&arena, text))) >= 0);
        INVARIANT(text_length(str_of(text_fold(&arena, text))) >= 0);
    }
    arena_close(&arena);
    return 0;
}
