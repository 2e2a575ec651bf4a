#include "media/decode.h"
#include "media/photo.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

/* Each scan of a progressive file is a pass over every pixel. Encoders write about ten. */
enum { SCANS_MAX = 50, MARKER_SIZE_MAX = 0xffff, SHRINK_MAX = 8 };

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
} Reader;

static void give_up(j_common_ptr jpeg)
{
    longjmp(((Reader *)jpeg)->escape, 1);
}

/* The library paints missing data grey, and only warns. Other warnings are cameras' quirks. */
static void judge_warning(j_common_ptr jpeg, int level)
{
    const int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        give_up(jpeg);
}

static void count_scans(j_common_ptr jpeg)
{
    if (((Reader *)jpeg)->jpeg.input_scan_number > SCANS_MAX)
        give_up(jpeg);
}

static Str find_exif(Arena *arena, j_decompress_ptr jpeg)
{
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        const Str data = { (const char *)marker->data, marker->data_length };
        if (str_starts_with(data, EXIF_PREFIX))
            return (Str){ arena_copy(arena, data.ptr, data.len), data.len };
    }
    return STR("");
}

/* Files for print store each ink inverted: 255 is none. */
static void convert_from_inks(Bitmap *bitmap)
{
    for (size_t at = 0; at < bitmap_size(bitmap); at += PIXEL_SIZE) {
        uint8_t *pixel = &bitmap->rgba[at];
        for (int i = 0; i < 3; i++)
            pixel[i] = (uint8_t)(pixel[i] * pixel[3] / UINT8_MAX);
        pixel[3] = UINT8_MAX;
    }
}

static Error read_jpeg(Arena *arena, j_decompress_ptr jpeg, Bitmap *bitmap)
{
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, MARKER_SIZE_MAX);
    jpeg_read_header(jpeg, TRUE);
    TRY(decode_check_pixels(jpeg->image_width, jpeg->image_height));

    /* The decoder halves the size for free, which spares most of a large photo's memory. */
    const unsigned side =
        jpeg->image_width > jpeg->image_height ? jpeg->image_width : jpeg->image_height;
    while (jpeg->scale_denom < SHRINK_MAX && side / (jpeg->scale_denom * 2) >= PHOTO_SIDE_MAX)
        jpeg->scale_denom *= 2;
    const bool has_inks = jpeg->out_color_space == JCS_CMYK;
    jpeg->out_color_space = has_inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);

    *bitmap = (Bitmap){ (int)jpeg->output_width, (int)jpeg->output_height,
                        .exif = find_exif(arena, jpeg) };
    bitmap->rgba = arena_alloc(arena, bitmap_size(bitmap));
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row =
            &bitmap->rgba[(size_t)jpeg->output_scanline * jpeg->output_width * PIXEL_SIZE];
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    if (has_inks)
        convert_from_inks(bitmap);
    return OK;
}

static Error read_or_escape(Arena *arena, Reader *reader, Str file, Bitmap *bitmap)
{
    if (setjmp(reader->escape))
        return DECODE_DAMAGED("JPEG");
    jpeg_create_decompress(&reader->jpeg);
    reader->jpeg.progress = &reader->progress;
    jpeg_mem_src(&reader->jpeg, (const unsigned char *)file.ptr, file.len);
    return read_jpeg(arena, &reader->jpeg, bitmap);
}

Error decode_jpeg(Arena *arena, Str file, Bitmap *bitmap)
{
    Reader reader = { .progress.progress_monitor = count_scans };
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = give_up;
    reader.errors.emit_message = judge_warning;
    const Error error = read_or_escape(arena, &reader, file, bitmap);
    jpeg_destroy_decompress(&reader.jpeg);
    return error;
}
