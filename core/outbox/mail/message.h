/* A plain-text mail as it goes over the wire. */
#pragma once

#include "outbox/mail/letters.h"

typedef struct {
    const char *from, *to; /* From email_parse. */
    const char *from_name;
    const char *id; /* Letters, digits and dots. */
    int64_t at_ms;
    Letter letter;
} Message;

/* ASCII in short lines. The name and the letter may be any UTF-8. */
Str message_format(Arena *arena, const Message *message);
