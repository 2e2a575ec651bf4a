#pragma once

/* A text file that the build has put into the program. A row without a name ends each list. */
typedef struct {
    const char *name;
    const char *text;
} EmbeddedFile;
