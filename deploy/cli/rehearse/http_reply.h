/* Reads nginx's HTTP/1.1 replies. */
#pragma once

#include "base/str.h"

enum { HTTP_REPLY_SIZE_MAX = 4 * 1024 * 1024 };

typedef struct {
    int status; /* 0 stands for a reply that never came. */
    int64_t retry_after_s;
    bool closes; /* The connection cannot be used again. */
    Str body;
} HttpReply;

typedef enum { HTTP_REPLY_WHOLE, HTTP_REPLY_PARTIAL, HTTP_REPLY_MALFORMED } HttpReplyState;

/* `bytes` is all that has come so far. Only a whole reply is changed: its chunks are joined. */
HttpReplyState http_reply_parse(char *bytes, size_t size, HttpReply *reply);
