/* One line an event on standard error: `time=... level=... role=... pid=... message="..."`. */
#pragma once

#include "base/invariant.h"

#include <stdbool.h>

/* Names this process in every later line. `role` must outlive the process's logging. */
void log_set_role(const char *role);

/* Adds `request=ID` to the lines, until it is called with NULL. */
void log_set_request(const char *id);

/* False in a command, whose user reads its result and not a log. */
bool log_has_role(void);

void log_write(const char *level, const char *format, ...) PRINTF_LIKE(2);

#define log_info(...) log_write("info", __VA_ARGS__)
#define log_warning(...) log_write("warning", __VA_ARGS__)
#define log_error(...) log_write("error", __VA_ARGS__)
