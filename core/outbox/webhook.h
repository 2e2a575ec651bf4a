#pragma once

#include "base/settings.h"

/* NULL, or what is wrong with the webhook's settings. */
MUST_CHECK const char *webhook_check(const Settings *settings, Arena *arena);
