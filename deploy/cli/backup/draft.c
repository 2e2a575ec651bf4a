#include "backup/draft.h"

#include "base/file.h"

#include <stdio.h>

Error draft_publish(Arena *arena, const char *from, const char *to)
{
    const bool moved = rename(from, to) == 0 && file_sync_folder_of(arena, to);
    return moved ? OK : fail(ERR_UNAVAILABLE, file_problem(arena, "write", to));
}
