/* For photo.c: one decoder for each format. Each checks the pixel count before it decodes. */
#pragma once

#include "shop/error.h"

enum { PIXEL_SIZE = 4 };

#define EXIF_PREFIX STR("Exif\0\0")

typedef struct {
    int width, height;
    uint8_t *rgba; /* Row after row, in the decoder's arena. */
    Str exif;      /* With or without EXIF_PREFIX. May be empty. */
} Bitmap;

MUST_CHECK Error decode_jpeg(Arena *arena, Str file, Bitmap *bitmap);
MUST_CHECK Error decode_png(Arena *arena, Str file, Bitmap *bitmap);
MUST_CHECK Error decode_webp(Arena *arena, Str file, Bitmap *bitmap);

MUST_CHECK Error decode_check_pixels(int64_t width, int64_t height);

static inline size_t bitmap_size(const Bitmap *bitmap)
{
    return (size_t)bitmap->width * (size_t)bitmap->height * PIXEL_SIZE;
}

#define DECODE_DAMAGED(format) fail(ERR_BAD_INPUT, "the " format " file is damaged or cut short")
