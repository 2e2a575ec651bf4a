/* The files of lua/, joined into one Redis library. */
#pragma once

#include "base/arena.h"

#define WAKE_CHANNEL "sk:wake"

typedef struct {
    const char *source;
    const char *prefix; /* Of every function's name. It follows the source, so releases can mix. */
} LuaLibrary;

LuaLibrary lua_library_build(Arena *arena);
