/* An upload is refused, or becomes a WebP file within the size limit. */
#include "media/photo.h"

#include "media/decode.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = { 0 };
    Str webp;
    if (!photo_prepare(&arena, (Str){ (const char *)bytes, size }, &webp).code) {
        Bitmap bitmap;
        INVARIANT(!decode_webp(&arena, webp, &bitmap).code);
        INVARIANT(bitmap.width <= PHOTO_SIDE_MAX && bitmap.height <= PHOTO_SIDE_MAX);
    }
    arena_close(&arena);
    return 0;
}
