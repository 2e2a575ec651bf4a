/* The tables of names under which enums are stored and shown. */
#pragma once

#include "base/str.h"

/* The position of `name` in `names`, or `absent`. NULL counts as "". */
static inline int names_find(const char *const *names, int count, const char *name, int absent)
{
    for (int index = 0; index < count; index++) {
        if (str_is(str_of(name), names[index]))
            return index;
    }
    return absent;
}
