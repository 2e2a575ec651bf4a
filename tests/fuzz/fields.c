/* Whatever is read from a JSON body keeps its bounds, and can be written and read again. */
#include "base/fields.h"
#include "base/emit.h"
#include "base/text.h"

enum { LENGTH_MAX = 40, ITEMS_MAX = 4 };

static void check_round_trip(Arena *arena, const char *text)
{
    Buffer json = { .arena = arena };
    emit_object(&json, NULL);
    emit_text(&json, "text", text);
    emit_object_end(&json);

    const Fields again = fields_open(arena, buffer_str(&json));
    INVARIANT(str_is(str_of(fields_text(again, "text", LENGTH_MAX, TEXT_VERBATIM)), text));
    fields_close(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = { 0 };
    const Fields body = fields_open(&arena, (Str){ (const char *)bytes, size });
    const int64_t quantity = fields_int_or(body, "quantity", 1, 100, 1);
    const char *name = fields_text(body, "name", LENGTH_MAX, TEXT_OPTIONAL | TEXT_LINES);
    const int64_t option = fields_id(body, "option"), opens_at_ms = fields_time(body, "opens_at");

    const Fields options = fields_array(body, "options", ITEMS_MAX);
    INVARIANT(fields_count(options) <= ITEMS_MAX);
    for (size_t i = 0; i < fields_count(options); i++)
        fields_text(fields_item(options, i), "label", LENGTH_MAX, 0);
    fields_refuse_unknown(body);

    if (fields_problem(body)) {
        INVARIANT(text_length(str_of(fields_problem(body))) > 0);
    } else {
        INVARIANT(quantity >= 1 && quantity <= 100 && option >= 0 && opens_at_ms >= 0);
        if (name)
            check_round_trip(&arena, name);
    }
    fields_close(body);
    arena_close(&arena);
    return 0;
}
