/* A cursor that is taken has no negative part, and comes back the same as a page's `next`. */
#include "base/arena.h"
#include "base/fields.h"
#include "store/db.h"

#include "../../fcgi/page.c" // NOLINT(bugprone-suspicious-include)

/* These two stand in for a request whose body is its `cursor`. Queries are decoded in text.c. */
Error request_query(const Request *request, const char *name, int64_t length_max,
                    const char **value)
{
    (void)name;
    *value = request->body.ptr;
    return (int64_t)strlen(*value) > length_max ? fail(ERR_BAD_INPUT, "too long") : OK;
}

Buffer *response_json(Response *response, int status)
{
    (void)status;
    emit_object(&response->body, NULL);
    return &response->body;
}

static Str next_after(Arena *arena, const Cursor *last)
{
    Request request = { .arena = arena, .response.body.arena = arena };
    Buffer *json = page_begin(&request);
    page_end(&request, last);
    emit_object_end(json);

    const Fields page = fields_open(arena, buffer_str(json));
    const char *next = fields_text(page, "next", CURSOR_LENGTH_MAX, 0);
    INVARIANT(next);
    const Str kept = str_of(arena_printf(arena, "%s", next));
    fields_close(page);
    return kept;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = { 0 };
    Request request = { .arena = &arena, .body = str_of(arena_copy(&arena, bytes, size)) };
    Cursor cursor, again;
    if (!page_cursor(&request, &cursor).code) {
        INVARIANT(cursor.parts[0] >= 0 && cursor.parts[1] >= 0);
        request.body = next_after(&arena, &cursor);
        INVARIANT(!page_cursor(&request, &again).code);
        INVARIANT(again.parts[0] == cursor.parts[0] && again.parts[1] == cursor.parts[1]);
    }
    arena_close(&arena);
    return 0;
}
