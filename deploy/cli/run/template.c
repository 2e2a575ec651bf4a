#include "run/template.h"

typedef struct {
    const char *name, *text;
} Value;

void template_add(Buffer *values, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(values->arena, format, arguments);
    va_end(arguments);
    *BUFFER_PUSH(values, Value) = (Value){ name, text };
}

/* `done` is the start of the line, already filled in, and `rest` the remainder. */
static void fill_line(Buffer *output, const Buffer *values, const char *done, const char *rest)
{
    const char *open = strstr(rest, "{{");
    if (!open) {
        buffer_printf(output, "%s%s\n", done, rest);
        return;
    }
    const char *close = strstr(open, "}}");
    INVARIANT(close);
    const Str name = { open + 2, (size_t)(close - open - 2) };

    for (size_t i = 0; i < BUFFER_COUNT(values, Value); i++) {
        const Value *value = &BUFFER_ITEMS(values, Value)[i];
        if (!str_is(name, value->name))
            continue;
        const char *longer =
            arena_printf(output->arena, "%s%.*s%s", done, (int)(open - rest), rest, value->text);
        fill_line(output, values, longer, close + 2);
    }
}

Str template_fill(const Buffer *values, const char *template)
{
    Buffer output = { .arena = values->arena };
    for (Str rest = str_of(template); rest.len;) {
        const Str line = str_cut(&rest, '\n');
        fill_line(&output, values, "", arena_copy(values->arena, line.ptr, line.len));
    }
    return buffer_str(&output);
}
