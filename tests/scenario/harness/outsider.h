/* The servers of tests/providers and tests/receivers, which stand outside the shop. */
#pragma once

#include "http.h"

/* Runs `node WORDS...`. The result is only the address that it prints, for `api_post`. */
Shop outsider_start(const char *const *words);

/* The settings that a server asks for, and then `more`, which is NULL or from ARGUMENTS. */
ShopOptions outsider_options(Response wanted, const char *const *more);
