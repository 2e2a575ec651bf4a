#include "sheet/reader.h"

#include "base/text.h"
#include "sheet/cell.h"

#include <csv.h>
#include <errno.h>
#include <iconv.h>
#include <inttypes.h>

enum { HEADER_ROW_MAX = 100, HEADER_WIDTH_MAX = 1000, HEADING_SIZE_MAX = 100, CHUNK_SIZE = 65536 };

/* One pass over the file with one separator. */
typedef struct {
    Arena *arena;
    const SheetForm *form;
    size_t column_count;
    struct csv_parser parser;

    size_t places[SHEET_COLUMNS_MAX]; /* Of each column in a row, from 1. */
    size_t header_width;              /* 0 until the header is found. */
    const char *repeated;             /* A heading of a column that the row has named already. */
    size_t most_found;                /* Of the row that came closest to being the header, */
    size_t missing;                   /* with a column that it lacks. */

    SheetRow row;
    size_t width;
    bool after_return;
    Buffer rows, titles;
    const char *problem;
} Reader;

static const char *decode(Arena *arena, Str file, const char *charset, Str *text)
{
    /* After a slash, iconv takes options that would drop what it cannot read. */
    iconv_t converter = iconv_open("UTF-8", strchr(charset, '/') ? "none" : charset);
    if ((intptr_t)converter == -1)
        return "charset must be the name of a character set, like utf-8, gb18030 or utf-16";
    Buffer decoded = { .arena = arena };
    char *rest = (char *)file.ptr;
    for (bool more = true; more;) {
        char chunk[CHUNK_SIZE], *end = chunk;
        size_t room = sizeof chunk;
        more = iconv(converter, &rest, &file.len, &end, &room) == (size_t)-1 && errno == E2BIG;
        buffer_add(&decoded, (Str){ chunk, sizeof chunk - room });
    }
    iconv_close(converter);

    *text = buffer_str(&decoded);
    if (file.len || text_length(*text) < 0)
        return arena_printf(arena,
                            "the file is not %s text: save it as CSV in UTF-8, or name its charset",
                            charset);
    const Str mark = STR("\uFEFF");
    if (str_starts_with(*text, mark))
        *text = str_of(text->ptr + mark.len);
    return NULL;
}

static Str column_name(const SheetForm *form, size_t column)
{
    Str headings = str_of(form->headings[column]);
    return str_cut(&headings, ' ');
}

static bool is_heading(const Reader *reader, size_t column, const char *cell)
{
    if (strlen(cell) > HEADING_SIZE_MAX)
        return false;
    const ArenaMark mark = arena_mark(reader->arena);
    const Str key = str_of(text_letters_and_digits(reader->arena, cell));
    bool found = false;
    for (Str rest = str_of(reader->form->headings[column]); rest.len && !found;)
        found = str_equal(str_cut(&rest, ' '), key);
    arena_rewind(reader->arena, mark);
    return found;
}

static void take_heading(Reader *reader, const char *cell)
{
    for (size_t i = 0; i < reader->column_count; i++) {
        if (!is_heading(reader, i, cell))
            continue;
        if (reader->places[i])
            reader->repeated = arena_printf(reader->arena, "%s", cell);
        reader->places[i] = reader->width;
    }
}

static void take_cell(void *bytes, size_t size, void *context)
{
    Reader *reader = context;
    reader->width++;
    if (!size || reader->problem)
        return;
    if (!reader->header_width) {
        if (reader->row.number <= HEADER_ROW_MAX && reader->width <= HEADER_WIDTH_MAX)
            take_heading(reader, bytes);
        if (reader->row.number <= HEADER_ROW_MAX && reader->width == 1 && !reader->places[0])
            *BUFFER_PUSH(&reader->titles, const char *) = cell_unguard(reader->arena, bytes);
        return;
    }
    reader->row.overflows |= reader->width > reader->header_width;
    for (size_t i = 0; i < reader->column_count; i++) {
        if (reader->places[i] == reader->width)
            reader->row.cells[i] = cell_unguard(reader->arena, bytes);
    }
}

static void try_as_header(Reader *reader)
{
    size_t found = 0, missing = 0;
    for (size_t i = 0; i < reader->column_count; i++) {
        if (reader->places[i])
            found++;
        else
            missing = i;
    }
    if (found > reader->most_found) {
        reader->most_found = found;
        reader->missing = missing;
    }
    if (found < reader->column_count) {
        memset(reader->places, 0, sizeof reader->places);
        reader->repeated = NULL;
        return;
    }
    if (reader->repeated)
        reader->problem = arena_printf(
            reader->arena, "the column \"%s\" means the same as an earlier one: remove one of them",
            reader->repeated);
    reader->header_width = reader->width;
    if (reader->width > 1) /* Several headings are surely meant as such. */
        reader->titles.len = 0;
    /* A title may hold a stray quote. From here on, one could swallow rows unnoticed. */
    csv_set_opts(&reader->parser,
                 (unsigned char)(csv_get_opts(&reader->parser) | CSV_STRICT | CSV_STRICT_FINI));
}

static void keep_row(Reader *reader)
{
    SheetRow *row = &reader->row;
    bool has_text = false;
    for (size_t i = 0; i < reader->column_count; i++) {
        row->cells[i] = str_of(row->cells[i]).ptr;
        has_text |= *row->cells[i] != '\0';
    }
    /* Files that were pasted together repeat the header. */
    if (!has_text || is_heading(reader, 0, row->cells[0]))
        return;
    *BUFFER_PUSH(&reader->rows, SheetRow) = *row;
    if (BUFFER_COUNT(&reader->rows, SheetRow) > reader->form->rows_max)
        reader->problem = arena_printf(reader->arena, "a file may have %zu rows: split this one",
                                       reader->form->rows_max);
}

static void take_row(int terminator, void *context)
{
    Reader *reader = context;
    const bool ends_same_line = reader->after_return && terminator == '\n' && !reader->width;
    reader->after_return = terminator == '\r';
    if (ends_same_line || reader->problem)
        return;
    if (reader->header_width)
        keep_row(reader);
    else
        try_as_header(reader);
    reader->row = (SheetRow){ .number = reader->row.number + 1 };
    reader->width = 0;
}

static void parse(Reader *reader, Str text, char separator)
{
    struct csv_parser *parser = &reader->parser;
    INVARIANT(csv_init(parser, CSV_REPALL_NL | CSV_APPEND_NULL) == 0);
    csv_set_delim(parser, (unsigned char)separator);
    csv_set_blk_size(parser, text.len + 1); /* Room for any cell, so that it never grows. */
    const bool is_whole =
        csv_parse(parser, text.ptr, text.len, take_cell, take_row, reader) == text.len &&
        csv_fini(parser, take_cell, take_row, reader) == 0;
    csv_free(parser);
    if (!is_whole && !reader->problem)
        reader->problem =
            arena_printf(reader->arena,
                         "row %" PRId64 " has a quotation mark that is out of place or not closed",
                         reader->row.number);
}

const char *sheet_read(Arena *arena, Str file, const char *charset, const SheetForm *form,
                       Sheet *sheet)
{
    *sheet = (Sheet){ 0 };
    Str text;
    const char *problem = decode(arena, file, charset, &text);
    if (problem)
        return problem;

    Reader closest = { 0 };
    for (const char *separator = ",;\t|"; *separator; separator++) {
        Reader reader = { arena, form, .row.number = 1, .rows.arena = arena,
                          .titles.arena = arena };
        while (form->headings[reader.column_count])
            reader.column_count++;
        parse(&reader, text, *separator);
        if (reader.header_width) {
            const size_t count = BUFFER_COUNT(&reader.rows, SheetRow);
            *sheet = (Sheet){ BUFFER_ITEMS(&reader.rows, SheetRow), count, count > form->rows_max,
                              .titles = reader.titles };
            return reader.problem;
        }
        if (reader.most_found > closest.most_found)
            closest = reader;
    }
    sheet->headless = text;
    const Str name = column_name(form, closest.missing);
    return arena_printf(arena, "the file has no header row with a column named \"%.*s\"",
                        (int)name.len, name.ptr);
}
