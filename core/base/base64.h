/* Base64 in the standard alphabet, with padding. */
#pragma once

#include "base/str.h"

const char *base64_encode(Arena *arena, Str bytes);

/* Empty for text that is not base64. */
Str base64_decode(Arena *arena, Str text);
