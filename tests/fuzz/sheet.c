/* Any file is read or refused, and any text comes back from a cell as one cell of valid text. */
#include "base/text.h"
#include "sheet/reader.h"
#include "sheet/shipping_list.h"
#include "sheet/writer.h"

static void read_as_list(Arena *arena, Str file, const char *charset)
{
    ShippingList list;
    if (shipping_list_read(arena, file, charset, 100, &list).code)
        return;
    for (size_t i = 0; i < list.count; i++) {
        const ShippingRow *row = &list.rows[i];
        INVARIANT(row->number > (i ? list.rows[i - 1].number : 1));
        INVARIANT(text_length(str_of(row->order)) >= 0 && text_length(str_of(row->tracking)) >= 0);
        INVARIANT(row->skipped || row->error.code || (*row->carrier && *row->tracking));
    }
}

static void write_and_read(Arena *arena, const char *text)
{
    Buffer csv = { .arena = arena };
    buffer_add_text(&csv, "before,text,after\r\n1,");
    sheet_add_text(&csv, text);
    sheet_add_number(&csv, 2, 0);
    sheet_end_row(&csv);

    Sheet sheet;
    const SheetForm form = { { "before", "text", "after" }, 1 };
    INVARIANT(!sheet_read(arena, buffer_str(&csv), "utf-8", &form, &sheet));
    INVARIANT(sheet.count == 1 && strcmp(sheet.rows[0].cells[2], "2") == 0);
    if (!strpbrk(text, "'\""))
        INVARIANT(strcmp(text_trim(arena, sheet.rows[0].cells[1]), text_trim(arena, text)) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = { 0 };
    const Str file = { arena_copy(&arena, bytes, size), size };
    read_as_list(&arena, file, "utf-8");
    read_as_list(&arena, file, "gb18030");
    if (text_length(file) >= 0)
        write_and_read(&arena, file.ptr);
    arena_close(&arena);
    return 0;
}
