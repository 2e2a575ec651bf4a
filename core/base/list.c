#include "base/list.h"

#include "base/text.h"

const char *list_next(Arena *arena, Str *list)
{
    while (list->len) {
        const Str item = str_cut(list, ',');
        const char *text = text_trim(arena, arena_copy(arena, item.ptr, item.len));
        if (*text)
            return text_fold(arena, text);
    }
    return NULL;
}
