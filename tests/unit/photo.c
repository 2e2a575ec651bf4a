#include "media/photo.h"

#include "base/buffer.h"
#include "media/decode.h"
#include "suite.h"

#include <spng.h>
#include <stdio.h>
#include <stdlib.h>
#include <webp/encode.h>

#include <jpeglib.h>

#define SECRET "taken at 51.5N 0.1W"

typedef enum { JPEG, PNG, WEBP, FORMAT_COUNT } Format;

Suite(photo);

/* Red, green, blue, white, and none at all. */
static const char letters[] = "RGBW-";
static const uint8_t colours[][PIXEL_SIZE] = {
    { 255, 0, 0, 255 }, { 0, 255, 0, 255 }, { 0, 0, 255, 255 }, { 255, 255, 255, 255 }, { 0 }
};

/* `quarters` has a letter for each: top left, top right, bottom left, bottom right. */
static Bitmap paint(int width, int height, const char *quarters)
{
    Bitmap bitmap = { .width = width, .height = height };
    bitmap.rgba = arena_alloc(&arena, bitmap_size(&bitmap));
    for (int i = 0; i < width * height; i++) {
        const char letter = quarters[(i / width >= height / 2) * 2 + (i % width >= width / 2)];
        memcpy(&bitmap.rgba[(size_t)i * PIXEL_SIZE], colours[strchr(letters, letter) - letters],
               PIXEL_SIZE);
    }
    return bitmap;
}

static char letter_at(Bitmap bitmap, int x, int y)
{
    const uint8_t *pixel = &bitmap.rgba[(size_t)(y * bitmap.width + x) * PIXEL_SIZE];
    if (pixel[3] == 0)
        return '-';
    for (size_t i = 0; letters[i]; i++) {
        int distance = 0;
        for (size_t channel = 0; channel < PIXEL_SIZE; channel++)
            distance += abs(pixel[channel] - colours[i][channel]);
        if (distance < 40)
            return letters[i];
    }
    return '?';
}

static Str exif_of(int orientation)
{
    const Str tiff = STR("MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0?\0\0\0\0\0\0" SECRET "!");
    char *bytes = arena_copy(&arena, tiff.ptr, tiff.len);
    *(char *)memchr(bytes, '?', tiff.len) = (char)orientation;
    return (Str){ bytes, tiff.len };
}

static Str kept(void *bytes, size_t size)
{
    const Str copy = { arena_copy(&arena, bytes, size), size };
    free(bytes);
    return copy;
}

static Str jpeg_of(Bitmap bitmap, J_COLOR_SPACE space, bool progressive)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = { .err = jpeg_std_error(&errors) };
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = (JDIMENSION)bitmap.width;
    jpeg.image_height = (JDIMENSION)bitmap.height;
    jpeg.input_components = PIXEL_SIZE;
    jpeg.in_color_space = space;
    jpeg_set_defaults(&jpeg);
    if (progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    const Str prefix = EXIF_PREFIX;
    Buffer marker = { .arena = &arena };
    buffer_add(&marker, prefix);
    buffer_add(&marker, bitmap.exif.len ? bitmap.exif : STR(""));
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, (JOCTET *)marker.ptr, (unsigned)marker.len);
    for (JSAMPROW row = bitmap.rgba; jpeg.next_scanline < jpeg.image_height;
         row += (size_t)bitmap.width * PIXEL_SIZE)
        jpeg_write_scanlines(&jpeg, &row, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return kept(bytes, size);
}

static Str png_of(Bitmap bitmap, uint8_t depth, uint8_t colour_type, size_t size)
{
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_DISABLE_FILTERING);
    spng_set_ihdr(png, &(struct spng_ihdr){ .width = (uint32_t)bitmap.width,
                                            .height = (uint32_t)bitmap.height,
                                            .bit_depth = depth,
                                            .color_type = colour_type });
    struct spng_exif exif = { bitmap.exif.len, NULL };
    if (exif.length) {
        exif.data = arena_copy(&arena, bitmap.exif.ptr, exif.length);
        cr_assert_eq(spng_set_exif(png, &exif), 0);
    }
    int error = spng_encode_image(png, bitmap.rgba, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    cr_assert_eq(error, 0);
    void *bytes = spng_get_png_buffer(png, &size, &error);
    spng_ctx_free(png);
    return kept(bytes, size);
}

static void add_chunk(Buffer *file, const char *name, Str content)
{
    const uint32_t size = (uint32_t)content.len;
    buffer_add_text(file, name);
    buffer_add(file, (Str){ (const char *)&size, sizeof size });
    buffer_add(file, content);
}

static Str webp_of(Bitmap bitmap)
{
    uint8_t *bytes = NULL;
    const size_t size = WebPEncodeLosslessRGBA(bitmap.rgba, bitmap.width, bitmap.height,
                                               bitmap.width * PIXEL_SIZE, &bytes);
    const Str plain = kept(bytes, size);
    if (!bitmap.exif.len)
        return plain;

    const char has_exif[10] = {
        8, [4] = (char)(bitmap.width - 1), [7] = (char)(bitmap.height - 1)
    };
    Buffer chunks = { .arena = &arena }, file = { .arena = &arena };
    buffer_add_text(&chunks, "WEBP");
    add_chunk(&chunks, "VP8X", (Str){ has_exif, sizeof has_exif });
    buffer_add(&chunks, (Str){ plain.ptr + 12, plain.len - 12 });
    add_chunk(&chunks, "EXIF", bitmap.exif);
    add_chunk(&file, "RIFF", buffer_str(&chunks));
    return buffer_str(&file);
}

static Str file_of(Bitmap bitmap, Format format)
{
    if (format == PNG)
        return png_of(bitmap, 8, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA, bitmap_size(&bitmap));
    return format == JPEG ? jpeg_of(bitmap, JCS_EXT_RGBA, false) : webp_of(bitmap);
}

static void assert_becomes(Str upload, int width, int height, const char *quarters)
{
    Str webp;
    const Error error = photo_prepare(&arena, upload, &webp);
    cr_assert_eq(error.code, ERR_NONE, "%s", error.detail);
    cr_assert_null(memmem(webp.ptr, webp.len, SECRET, strlen(SECRET)));

    Bitmap bitmap;
    cr_assert_eq(decode_webp(&arena, webp, &bitmap).code, ERR_NONE);
    cr_assert_eq(bitmap.exif.len, 0);
    char seen[5] = "";
    for (int i = 0; i < 4; i++)
        seen[i] = letter_at(bitmap, bitmap.width * (i % 2 * 2 + 1) / 4,
                            bitmap.height * (i / 2 * 2 + 1) / 4);
    cr_assert_str_eq(arena_printf(&arena, "%dx%d %s", bitmap.width, bitmap.height, seen),
                     arena_printf(&arena, "%dx%d %s", width, height, quarters));
}

static void assert_refused(Str upload, ErrorCode code, const char *cause)
{
    Str webp;
    const Error error = photo_prepare(&arena, upload, &webp);
    cr_assert_eq(error.code, code, "%.4s, %zu bytes: %s", upload.ptr, upload.len, error.detail);
    cr_assert(strstr(error.detail, cause), "%s", error.detail);
}

Test(photo, every_orientation_of_every_format_comes_out_upright)
{
    /* 0 and 9 mean nothing. From 5 to 8, rows are stored as columns. */
    const char *const seen[] = { "RGBW", "RGBW", "GRWB", "WBGR", "BWRG",
                                 "RBGW", "BRWG", "WGBR", "GWRB", "RGBW" };
    for (Format format = JPEG; format < FORMAT_COUNT; format++)
        for (int orientation = 0; orientation <= 9; orientation++) {
            Bitmap stored = paint(96, 64, "RGBW");
            stored.exif = exif_of(orientation);
            const bool on_side = orientation >= 5 && orientation <= 8;
            assert_becomes(file_of(stored, format), on_side ? 64 : 96, on_side ? 96 : 64,
                           seen[orientation]);
        }
}

Test(photo, a_large_one_shrinks_and_keeps_its_shape_and_transparency)
{
    assert_becomes(file_of(paint(6400, 256, "RGBW"), JPEG), 1600, 64, "RGBW");
    assert_becomes(file_of(paint(128, 3200, "R-BW"), PNG), 64, 1600, "R-BW");
    assert_becomes(file_of(paint(2000, 80, "RGB-"), WEBP), 1600, 64, "RGB-");
    assert_becomes(file_of(paint(9000, 1, "WWWW"), PNG), 1600, 1, "WWWW");
    assert_becomes(file_of(paint(64, 64, "-GB-"), PNG), 64, 64, "-GB-");
}

Test(photo, progressive_and_print_jpegs_are_read)
{
    assert_becomes(jpeg_of(paint(64, 64, "RGBW"), JCS_EXT_RGBA, true), 64, 64, "RGBW");
    assert_becomes(jpeg_of(paint(64, 64, "RGBW"), JCS_CMYK, false), 64, 64, "RGBW");
}

Test(photo, a_file_cut_short_anywhere_is_refused)
{
    const Bitmap bitmap = paint(64, 64, "RGBW");
    const Str files[] = { file_of(bitmap, JPEG), file_of(bitmap, PNG), file_of(bitmap, WEBP),
                          jpeg_of(bitmap, JCS_EXT_RGBA, true) };
    /* A PNG's end marker, of 12 bytes, holds no pixels and is not missed. */
    for (size_t i = 0; i < COUNT_OF(files); i++)
        for (size_t size = 12; size < files[i].len - 12; size++)
            assert_refused((Str){ files[i].ptr, size }, ERR_BAD_INPUT, "cut short");
}

Test(photo, other_kinds_are_refused)
{
    const Str files[] = { STR(""), STR("<svg xmlns='http://www.w3.org/2000/svg'/>"), STR("GIF89a"),
                          STR("RIFF\0\0\0\0WAVE") };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_refused(files[i], ERR_BAD_INPUT, "JPEG, PNG or WebP");
}

Test(photo, too_many_pixels_are_refused_by_the_header)
{
    const size_t size = (size_t)8000 * 8000 / 8;
    const Bitmap black = { 8000, 8000, .rgba = arena_alloc(&arena, size) };
    assert_refused(png_of(black, 1, SPNG_COLOR_TYPE_GRAYSCALE, size), ERR_TOO_LARGE, "pixels");

    const Str jpeg = file_of(paint(64, 64, "RGBW"), JPEG);
    char *frame = memmem(jpeg.ptr, jpeg.len, "\xff\xc0", 2);
    memset(frame + 5, 0x7f, 4);
    assert_refused(jpeg, ERR_TOO_LARGE, "pixels");

    const Str webp = file_of(paint(64, 64, "RGBW"), WEBP);
    memset((char *)memmem(webp.ptr, webp.len, "VP8L", 4) + 9, 0xff, 3);
    memset((char *)memmem(webp.ptr, webp.len, "VP8L", 4) + 12, 0x0f, 1);
    assert_refused(webp, ERR_TOO_LARGE, "pixels");
}
