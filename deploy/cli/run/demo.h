#pragma once

#include "store/store.h"

/* Gives a shop without accounts a few of them and some sales, and prints the passwords. */
MUST_CHECK Error demo_add(Store *store);
