/* nginx's configuration, made from the templates in nginx/. */
#pragma once

#include "base/settings.h"
#include "run/process.h"

#define NGINX_FOLDER "run/nginx"

/* Checks the settings that only nginx uses, and writes the files. NULL, or the problem. */
MUST_CHECK const char *nginx_configure(Arena *arena, const Settings *settings, Processes processes,
                                       const char *pages_folder);
