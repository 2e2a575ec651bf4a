#include "sheet/name_list.h"

#include "base/buffer.h"

#include <inttypes.h>

static const SheetForm form = {
    .headings = { "name names username accountname account accounts buyer buyername"
                  " 用户名 账号 账户 帐号 账户名 买家 用戶名 帳號" },
    .rows_max = NAME_ROWS_MAX,
};

static size_t separator_at(Str text)
{
    static const char *const separators[] = { ",", ";", "\t", "，", "；", "、" };
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        if (*text.ptr == *separators[i] && str_starts_with(text, str_of(separators[i])))
            return strlen(separators[i]);
    }
    return 0;
}

/*
 * Turns a bare list into a column under a heading. It may be one line of names or a name a line.
 * Several lines with several cells could as well be names beside their towns: that is refused.
 */
static Error add_heading(Arena *arena, Str list, Str *column)
{
    Buffer text = { .arena = arena };
    buffer_add_text(&text, "name\n");
    int64_t line = 1, filled_lines = 0, wide_line = 0, cells = 0;
    bool quoted = false, in_cell = false;
    for (size_t at = 0; at < list.len;) {
        const Str rest = { list.ptr + at, list.len - at };
        const size_t separator = quoted ? 0 : separator_at(rest);
        if (*rest.ptr == '\n' || *rest.ptr == '\r') {
            line += !str_starts_with(rest, STR("\r\n"));
            cells = 0;
            quoted = in_cell = false;
        } else if (separator) {
            in_cell = false;
        } else if (!in_cell && *rest.ptr != ' ' && *rest.ptr != '"') {
            in_cell = true;
            filled_lines += ++cells == 1;
            wide_line = cells == 2 && !wide_line ? line : wide_line;
        }
        quoted ^= *rest.ptr == '"';
        buffer_add(&text, separator ? STR("\n") : (Str){ rest.ptr, 1 });
        at += separator ? separator : 1;
    }
    *column = buffer_str(&text);
    if (wide_line && filled_lines > 1)
        return failf(arena, ERR_BAD_INPUT,
                     "line %" PRId64 " has several cells: put each name on a line of its own,"
                     " or the heading \"name\" above their column",
                     wide_line);
    return OK;
}

Error name_list_read(Arena *arena, Str file, const char *charset, Sheet *names)
{
    const char *problem = sheet_read(arena, file, charset, &form, names);
    if (names->headless.ptr) {
        Str column;
        TRY(add_heading(arena, names->headless, &column));
        problem = sheet_read(arena, column, "utf-8", &form, names);
    }
    if (names->is_too_long)
        return failf(arena, ERR_TOO_LARGE, "a list may have %d names", NAME_ROWS_MAX);
    TRY(fail_if(problem, ERR_BAD_INPUT));

    for (size_t i = 0; i < names->count; i++) {
        const SheetRow *row = &names->rows[i];
        if (row->overflows)
            return failf(arena, ERR_BAD_INPUT,
                         "row %" PRId64 " has more cells than the header; a name that holds the"
                         " separator needs quotation marks",
                         row->number);
    }
    return names->count ? OK : fail(ERR_BAD_INPUT, "the list has no names");
}
