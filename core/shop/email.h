/* A person's mail address, and how they like their mails. */
#pragma once

#include "base/secret.h"

enum { EMAIL_LENGTH_MAX = 254, UTC_OFFSET_MAX_MIN = 14 * 60 };

typedef enum { LANGUAGE_ENGLISH, LANGUAGE_CHINESE, LANGUAGE_COUNT } Language;

extern const char *const language_names[LANGUAGE_COUNT];

typedef struct {
    const char *address; /* NULL until one is confirmed. */
    const char *pending; /* One that waits for its confirmation, or NULL. */
    int64_t pending_since_ms;
    Language language;
    int64_t utc_offset_min;
} Email;

/* English for a name that is no language's. */
Language language_parse(const char *name);

/*
 * `typed` in lower-case ASCII, or NULL unless it is a plain name@domain. What this returns is safe
 * in a header and in an SMTP command.
 */
const char *email_parse(Arena *arena, const char *typed);

/* A keyed hash, never 0, that is equal for those parsed addresses that lead to one mailbox. */
int64_t email_mailbox_key(Arena *arena, const Key *secret, const char *address);
