/* Fills in configuration files. */
#pragma once

#include "base/buffer.h"

/* `values` is a buffer that only these calls touch. A name may get any number of values. */
void template_add(Buffer *values, const char *name, const char *format, ...) PRINTF_LIKE(3);

/* Writes a line that holds {{name}} once for each value of that name. */
Str template_fill(const Buffer *values, const char *template);
