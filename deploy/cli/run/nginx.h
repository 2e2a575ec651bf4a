/* nginx's configuration, made from the templates in nginx/. */
#pragma once

#include "base/settings.h"

#define NGINX_FOLDER "run/nginx"
#define NGINX_SOCKET "run/nginx.sock"

/* Checks the settings that only nginx uses, and writes the files. NULL, or the problem. */
MUST_CHECK const char *nginx_configure(Arena *arena, const Settings *settings,
                                       const char *pages_folder);

/* NULL if nginx will be able to listen where the settings say, or the problem. */
MUST_CHECK const char *nginx_check_ports(Arena *arena, const Settings *settings);

/* True if a GET on nginx's private socket answers 200. Waits for a moment at most. */
bool nginx_answers(const char *path);
