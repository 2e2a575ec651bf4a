#include "page.h"

#include <inttypes.h>

enum { CURSOR_LENGTH_MAX = 64 };

Error page_cursor(const Request *request, Cursor *cursor)
{
    const char *text;
    TRY(request_query(request, "cursor", CURSOR_LENGTH_MAX, &text));
    *cursor = (Cursor){ { INT64_MAX, INT64_MAX } };
    Str rest = str_of(text);
    if (text && !(str_to_int(str_cut(&rest, '-'), &cursor->parts[0]) &&
                  str_to_int(rest, &cursor->parts[1])))
        return fail(ERR_BAD_INPUT, "cursor must be the `next` of an earlier page");
    return OK;
}

Buffer *page_begin(Request *request)
{
    Buffer *json = response_json(&request->response, 200);
    emit_array(json, "items");
    return json;
}

void page_end(Request *request, const Cursor *last)
{
    Buffer *json = &request->response.body;
    emit_array_end(json);
    emit_text(
        json, "next",
        last ? arena_printf(request->arena, "%" PRId64 "-%" PRId64, last->parts[0], last->parts[1])
             : NULL);
}

void page_of_rows(Request *request, Rows rows, EmitRow emit)
{
    const bool has_more = rows.count > PAGE_SIZE;
    rows.count = has_more ? PAGE_SIZE : rows.count;
    Buffer *json = page_begin(request);
    Cursor last = { 0 };
    EACH_ROW (row, rows) {
        emit_object(json, NULL);
        emit(request, json, row);
        emit_object_end(json);
        last.parts[0] = row_int(row, "id");
    }
    page_end(request, has_more ? &last : NULL);
}
