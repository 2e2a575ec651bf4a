#pragma once

#include "base/settings.h"

/* NULL, or the first fault in the settings of the payment providers, mail and the webhook. */
MUST_CHECK const char *outside_check(const Settings *settings, Arena *arena);
