/* All free text goes as base64, in which it can neither start a header nor end the mail. */
#include "outbox/mail/message.h"

#include "base/base64.h"
#include "base/buffer.h"
#include "base/clock.h"

#include <time.h>

/* Bytes whose encoding fits a line of 76 characters. */
enum { WORD_SIZE = 39, LINE_SIZE = 57 };

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The next piece of at most `size` bytes, as base64. */
static const char *take_encoded(Arena *arena, Str *rest, size_t size)
{
    const Str piece = { rest->ptr, size < rest->len ? size : rest->len };
    *rest = (Str){ rest->ptr + piece.len, rest->len - piece.len };
    return base64_encode(arena, piece);
}

/* RFC 2047: each word holds whole characters. */
static void add_words(Buffer *mail, const char *text)
{
    for (Str rest = str_of(text); rest.len;) {
        size_t size = WORD_SIZE;
        while (size < rest.len && continues_character(rest.ptr[size]))
            size--;
        const char *word = take_encoded(mail->arena, &rest, size);
        buffer_printf(mail, " =?UTF-8?B?%s?=%s", word, rest.len ? "\r\n" : "");
    }
}

static void add_date(Buffer *mail, int64_t at_ms)
{
    const time_t seconds = at_ms / SECOND_MS;
    struct tm utc;
    TimeText date;
    strftime(date.text, sizeof date.text, "%a, %d %b %Y %H:%M:%S +0000", gmtime_r(&seconds, &utc));
    buffer_printf(mail, "Date: %s\r\n", date.text);
}

static void add_body(Buffer *mail, const char *body)
{
    Buffer lines = { .arena = mail->arena };
    for (Str rest = str_of(body); rest.len; buffer_add_text(&lines, "\r\n"))
        buffer_add(&lines, str_cut(&rest, '\n'));
    for (Str rest = buffer_str(&lines); rest.len;)
        buffer_printf(mail, "%s\r\n", take_encoded(mail->arena, &rest, LINE_SIZE));
}

Str message_format(Arena *arena, const Message *message)
{
    Buffer mail = { .arena = arena };
    add_date(&mail, message->at_ms);
    buffer_add_text(&mail, "From:");
    add_words(&mail, message->from_name);
    buffer_printf(&mail, "\r\n <%s>\r\nTo: <%s>\r\nSubject:", message->from, message->to);
    add_words(&mail, message->letter.subject);
    buffer_printf(&mail,
                  "\r\nMessage-ID: <%s%s>\r\n"
                  "Auto-Submitted: auto-generated\r\n"
                  "MIME-Version: 1.0\r\n"
                  "Content-Type: text/plain; charset=UTF-8\r\n"
                  "Content-Transfer-Encoding: base64\r\n\r\n",
                  message->id, strchr(message->from, '@'));
    add_body(&mail, message->letter.body);
    return buffer_str(&mail);
}
