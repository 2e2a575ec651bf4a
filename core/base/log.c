#include "base/log.h"

#include "base/clock.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

enum { MESSAGE_SIZE_MAX = 1024 };

static const char *log_role;
static char log_request[64]; /* The whole field, or empty. */

void log_set_role(const char *role)
{
    log_role = role;
}

void log_set_request(const char *id)
{
    *log_request = '\0';
    if (id)
        snprintf(log_request, sizeof log_request, " request=%s", id);
}

bool log_has_role(void)
{
    return log_role != NULL;
}

void log_write(const char *level, const char *format, ...)
{
    char message[MESSAGE_SIZE_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    /* A message may quote a user, who must not be able to end the field or the line. */
    for (char *at = message; *at; at++) {
        if ((unsigned char)*at < ' ')
            *at = ' ';
        else if (*at == '"' || *at == '\\')
            *at = '\'';
    }
    fprintf(stderr, "time=%s level=%s role=%s pid=%d%s message=\"%s\"\n",
            clock_format(clock_now_ms()).text, level, log_role ? log_role : "seckill",
            (int)getpid(), log_request, message);
}
