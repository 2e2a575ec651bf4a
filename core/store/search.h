/* Turns what a user searches for into conditions on the table `listings`. */
#pragma once

#include "store/store.h"

/* Adds " AND ..." to `sql`, and to `values` the Values of its placeholders. NULL adds nothing. */
void search_add_conditions(Store *store, const char *search, Buffer *sql, Buffer *values);
