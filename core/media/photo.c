#include "media/photo.h"

#include "base/buffer.h"
#include "media/decode.h"

#include <libexif/exif-data.h>
#include <webp/encode.h>

enum { QUALITY = 85, UPRIGHT = 1, ORIENTATION_MAX = 8, RIFF_HEADER_SIZE = 8 };

static Error decode(Arena *arena, Str file, Bitmap *bitmap)
{
    if (str_starts_with(file, STR("\xff\xd8\xff")))
        return decode_jpeg(arena, file, bitmap);
    if (str_starts_with(file, STR("\x89PNG")))
        return decode_png(arena, file, bitmap);
    if (file.len > RIFF_HEADER_SIZE && str_starts_with(file, STR("RIFF")) &&
        str_starts_with((Str){ file.ptr + RIFF_HEADER_SIZE, file.len - RIFF_HEADER_SIZE },
                        STR("WEBP")))
        return decode_webp(arena, file, bitmap);
    return fail(ERR_BAD_INPUT, "the body must be a JPEG, PNG or WebP file; no other kind is taken");
}

static int orientation_in(Arena *arena, Str exif)
{
    Buffer block = { .arena = arena };
    if (!str_starts_with(exif, EXIF_PREFIX))
        buffer_add(&block, EXIF_PREFIX);
    buffer_add(&block, exif);

    ExifData *tags = exif_data_new_from_data((unsigned char *)block.ptr, (unsigned)block.len);
    INVARIANT(tags != NULL);
    const ExifEntry *tag = exif_content_get_entry(tags->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    const int value = tag && tag->format == EXIF_FORMAT_SHORT && tag->size >= sizeof(ExifShort)
                          ? exif_get_short(tag->data, exif_data_get_byte_order(tags))
                          : UPRIGHT;
    exif_data_unref(tags);
    return value <= ORIENTATION_MAX ? value : UPRIGHT;
}

static int scaled(int side, int longest)
{
    const int rounded = (int)(((int64_t)side * PHOTO_SIDE_MAX + longest / 2) / longest);
    return rounded ? rounded : 1;
}

/* The scaler takes ARGB words, but minds only which byte is alpha: the last, as in RGBA. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "alpha must be a word's last byte");

static void shrink(Bitmap *bitmap)
{
    const int longest = bitmap->width > bitmap->height ? bitmap->width : bitmap->height;
    if (longest <= PHOTO_SIDE_MAX)
        return;
    WebPPicture view = { .use_argb = true,
                         .width = bitmap->width,
                         .height = bitmap->height,
                         .argb = (void *)bitmap->rgba,
                         .argb_stride = bitmap->width };
    bitmap->width = scaled(bitmap->width, longest);
    bitmap->height = scaled(bitmap->height, longest);
    INVARIANT(WebPPictureRescale(&view, bitmap->width, bitmap->height));
    memcpy(bitmap->rgba, view.argb, bitmap_size(bitmap));
    WebPPictureFree(&view);
}

static Bitmap turned_upright(Arena *arena, const Bitmap *stored)
{
    /* By EXIF orientation: mirror what is stored, and then swap its axes. */
    static const struct {
        bool mirror_x, mirror_y, swap;
    } turns[ORIENTATION_MAX + 1] = {
        [2] = { 1, 0, 0 }, [3] = { 1, 1, 0 }, [4] = { 0, 1, 0 }, [5] = { 0, 0, 1 },
        [6] = { 0, 1, 1 }, [7] = { 1, 1, 1 }, [8] = { 1, 0, 1 },
    };
    const int orientation = orientation_in(arena, stored->exif);
    const bool swap = turns[orientation].swap;
    const size_t width = (size_t)stored->width, height = (size_t)stored->height;

    uint8_t *rgba = arena_alloc(arena, bitmap_size(stored));
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            const size_t to_x = turns[orientation].mirror_x ? width - 1 - x : x;
            const size_t to_y = turns[orientation].mirror_y ? height - 1 - y : y;
            const size_t to = swap ? to_x * height + to_y : to_y * width + to_x;
            memcpy(&rgba[to * PIXEL_SIZE], &stored->rgba[(y * width + x) * PIXEL_SIZE], PIXEL_SIZE);
        }
    return swap ? (Bitmap){ stored->height, stored->width, .rgba = rgba }
                : (Bitmap){ stored->width, stored->height, .rgba = rgba };
}

static Str encode(Arena *arena, Bitmap bitmap)
{
    uint8_t *bytes = NULL;
    const size_t size = WebPEncodeRGBA(bitmap.rgba, bitmap.width, bitmap.height,
                                       bitmap.width * PIXEL_SIZE, QUALITY, &bytes);
    INVARIANT(size > 0);
    const Str webp = { arena_copy(arena, bytes, size), size };
    WebPFree(bytes);
    return webp;
}

Error photo_prepare(Arena *arena, Str upload, Str *webp)
{
    Arena pixels = { 0 }; /* Far more than a request's arena should keep. */
    Bitmap bitmap = { 0 };
    const Error error = decode(&pixels, upload, &bitmap);
    if (!error.code) {
        shrink(&bitmap);
        *webp = encode(arena, turned_upright(&pixels, &bitmap));
    }
    arena_close(&pixels);
    return error;
}
