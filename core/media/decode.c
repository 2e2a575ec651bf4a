#include "media/decode.h"

#include <spng.h>
#include <webp/decode.h>
#include <webp/demux.h>

enum { PIXELS_MAX = 52 * 1000 * 1000, SIDE_MAX = 65535, PNG_METADATA_SIZE_MAX = 32 * 1024 * 1024 };

Error decode_check_pixels(int64_t width, int64_t height)
{
    if (width > SIDE_MAX || height > SIDE_MAX || width * height > PIXELS_MAX)
        return fail(ERR_TOO_LARGE,
                    "a picture may have 52 million pixels, and 65535 on a side; make it smaller");
    return OK;
}

static Str copy_of(Arena *arena, const void *bytes, size_t size)
{
    return (Str){ arena_copy(arena, bytes, size), size };
}

static Error read_png(Arena *arena, spng_ctx *png, Bitmap *bitmap)
{
    struct spng_ihdr header;
    if (spng_get_ihdr(png, &header))
        return DECODE_DAMAGED("PNG");
    TRY(decode_check_pixels(header.width, header.height));

    *bitmap = (Bitmap){ .width = (int)header.width, .height = (int)header.height };
    bitmap->rgba = arena_alloc(arena, bitmap_size(bitmap));
    if (spng_decode_image(png, bitmap->rgba, bitmap_size(bitmap), SPNG_FMT_RGBA8,
                          SPNG_DECODE_TRNS) ||
        spng_decode_chunks(png))
        return DECODE_DAMAGED("PNG");

    struct spng_exif exif;
    if (spng_get_exif(png, &exif) == 0)
        bitmap->exif = copy_of(arena, exif.data, exif.length);
    return OK;
}

Error decode_png(Arena *arena, Str file, Bitmap *bitmap)
{
    spng_ctx *png = spng_ctx_new(0);
    INVARIANT(png != NULL);
    /* Text and colour profiles are compressed, so they can be bombs too. */
    spng_set_chunk_limits(png, PNG_METADATA_SIZE_MAX, PNG_METADATA_SIZE_MAX);
    spng_set_png_buffer(png, file.ptr, file.len);
    const Error error = read_png(arena, png, bitmap);
    spng_ctx_free(png);
    return error;
}

static Str webp_exif(Arena *arena, const WebPData *file)
{
    Str exif = { 0 };
    WebPDemuxer *chunks = WebPDemux(file);
    WebPChunkIterator found;
    if (chunks && WebPDemuxGetChunk(chunks, "EXIF", 1, &found))
        exif = copy_of(arena, found.chunk.bytes, found.chunk.size);
    WebPDemuxDelete(chunks);
    return exif;
}

Error decode_webp(Arena *arena, Str file, Bitmap *bitmap)
{
    const WebPData data = { (const uint8_t *)file.ptr, file.len };
    WebPBitstreamFeatures header;
    if (WebPGetFeatures(data.bytes, data.size, &header) != VP8_STATUS_OK)
        return DECODE_DAMAGED("WebP");
    if (header.has_animation)
        return fail(ERR_BAD_INPUT, "the WebP file is an animation; upload a still picture");
    TRY(decode_check_pixels(header.width, header.height));

    *bitmap = (Bitmap){ header.width, header.height, .exif = webp_exif(arena, &data) };
    bitmap->rgba = arena_alloc(arena, bitmap_size(bitmap));
    if (!WebPDecodeRGBAInto(data.bytes, data.size, bitmap->rgba, bitmap_size(bitmap),
                            bitmap->width * PIXEL_SIZE))
        return DECODE_DAMAGED("WebP");
    return OK;
}
