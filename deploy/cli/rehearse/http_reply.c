#include "http_reply.h"

#include <ctype.h>
#include <strings.h>

enum { CHUNKED = -1, UNSTATED = -2 };

static bool take_line(Str *rest, Str *line)
{
    if (!memchr(rest->ptr, '\n', rest->len))
        return false;
    *line = str_cut(rest, '\n');
    line->len -= line->len && line->ptr[line->len - 1] == '\r';
    return true;
}

static bool is_word(Str given, Str word)
{
    return given.len == word.len && strncasecmp(given.ptr, word.ptr, word.len) == 0;
}

static bool read_header(Str value, HttpReply *reply, int64_t *length)
{
    const Str name = str_cut(&value, ':');
    if (str_starts_with(value, STR(" ")))
        str_cut(&value, ' ');
    if (is_word(name, STR("Content-Length")))
        return str_to_int(value, length);
    if (is_word(name, STR("Retry-After")))
        return str_to_int(value, &reply->retry_after_s);
    if (is_word(name, STR("Transfer-Encoding")))
        *length = CHUNKED;
    if (is_word(name, STR("Connection")))
        reply->closes = is_word(value, STR("close"));
    return true;
}

static HttpReplyState read_head(Str *rest, HttpReply *reply, int64_t *length)
{
    Str line;
    int64_t status = 0;
    if (!take_line(rest, &line))
        return HTTP_REPLY_PARTIAL;
    if (!str_is(str_cut(&line, ' '), "HTTP/1.1") || !str_to_int(str_cut(&line, ' '), &status) ||
        status < 200 || status > 599)
        return HTTP_REPLY_MALFORMED;

    *reply = (HttpReply){ .status = (int)status };
    *length = status == 204 || status == 304 ? 0 : UNSTATED;
    while (take_line(rest, &line)) {
        if (!line.len)
            return *length == UNSTATED ? HTTP_REPLY_MALFORMED : HTTP_REPLY_WHOLE;
        if (!read_header(line, reply, length))
            return HTTP_REPLY_MALFORMED;
    }
    return HTTP_REPLY_PARTIAL;
}

static bool read_chunk_size(Str digits, size_t *size)
{
    *size = 0;
    for (size_t i = 0; i < digits.len; i++) {
        const int digit = tolower((unsigned char)digits.ptr[i]);
        if (!isxdigit(digit) || *size > HTTP_REPLY_SIZE_MAX)
            return false;
        *size = *size * 16 + (size_t)(isdigit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    return digits.len > 0;
}

/* Also moves the chunks together at `joined`, unless that is NULL. */
static HttpReplyState read_chunks(Str rest, char *joined, size_t *total)
{
    *total = 0;
    for (Str line; take_line(&rest, &line);) {
        size_t size;
        if (!read_chunk_size(line, &size))
            return HTTP_REPLY_MALFORMED;
        if (rest.len < size + 2)
            break;
        if (memcmp(rest.ptr + size, "\r\n", 2) != 0)
            return HTTP_REPLY_MALFORMED;
        if (size == 0)
            return rest.len == 2 ? HTTP_REPLY_WHOLE : HTTP_REPLY_MALFORMED;
        if (joined)
            memmove(joined + *total, rest.ptr, size);
        *total += size;
        rest = (Str){ rest.ptr + size + 2, rest.len - size - 2 };
    }
    return HTTP_REPLY_PARTIAL;
}

HttpReplyState http_reply_parse(char *bytes, size_t size, HttpReply *reply)
{
    if (size > HTTP_REPLY_SIZE_MAX)
        return HTTP_REPLY_MALFORMED;
    Str rest = { bytes, size };
    int64_t length = 0;
    HttpReplyState state = read_head(&rest, reply, &length);
    if (state != HTTP_REPLY_WHOLE)
        return state;

    reply->body = rest;
    if (length == CHUNKED) {
        state = read_chunks(rest, NULL, &reply->body.len);
        return state == HTTP_REPLY_WHOLE
                   ? read_chunks(rest, bytes + (size - rest.len), &reply->body.len)
                   : state;
    }
    if (rest.len < (size_t)length)
        return HTTP_REPLY_PARTIAL;
    return rest.len == (size_t)length ? HTTP_REPLY_WHOLE : HTTP_REPLY_MALFORMED;
}
