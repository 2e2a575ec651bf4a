#include "run/pages.h"

#include "base/file.h"

#include <fcntl.h>
#include <fts.h>
#include <sys/stat.h>
#include <zlib.h>

enum { PAGE_SIZE_MAX = 16 * 1024 * 1024 };

/* With the original's time, from which nginx makes the ETag, so that a restart changes none. */
static bool write_copy(const char *path, const char *mode, Str content, const struct stat *original)
{
    gzFile file = gzopen(path, mode);
    if (!file)
        return false;
    const bool written = gzfwrite(content.ptr, 1, content.len, file) == content.len;
    const struct timespec times[] = { original->st_atim, original->st_mtim };
    return gzclose(file) == Z_OK && written && utimensat(AT_FDCWD, path, times, 0) == 0;
}

static const char *copy_entry(Arena *arena, const FTSENT *entry, const char *path)
{
    if (entry->fts_info == FTS_DP)
        return NULL;
    if (entry->fts_info == FTS_D)
        return mkdir(path, S_IRWXU) == 0 ? NULL : file_problem(arena, "make", path);

    Str content;
    const char *problem = file_read(arena, entry->fts_path, PAGE_SIZE_MAX, &content);
    if (problem)
        return problem;
    /* zlib's mode T writes the bytes as they are. */
    const bool written =
        write_copy(path, "wbT", content, entry->fts_statp) &&
        write_copy(arena_printf(arena, "%s.gz", path), "wb9", content, entry->fts_statp);
    return written ? NULL : file_problem(arena, "write", path);
}

const char *pages_compress(Arena *arena, const char *source, const char *target)
{
    file_remove_tree(target);
    FTS *tree = fts_open((char *[]){ arena_printf(arena, "%s", source), NULL }, FTS_LOGICAL, NULL);
    if (!tree)
        return file_problem(arena, "read", source);

    const char *problem = NULL;
    for (const FTSENT *entry; !problem && (entry = fts_read(tree));)
        problem = copy_entry(arena, entry,
                             arena_printf(arena, "%s%s", target, entry->fts_path + strlen(source)));
    fts_close(tree);
    return problem;
}
