/* The SQLite file inside a backup: all the records, and a table of the files that go with them. */
#pragma once

#include "store/store.h"

typedef struct {
    const char *name;
    Str content;
} BackupFile;

/* Makes `path` from one moment of the records. `files` holds BackupFile. Nothing is synced. */
MUST_CHECK Error backup_write(Store *store, const char *path, const Buffer *files);

/* Turns the file at `path` into a shop's database of today's format, and takes the files out. */
MUST_CHECK Error backup_unpack(const char *path, Buffer *files);
