/* Frequency counters in Redis, shared by every backend. lua/lib/counting.lua does the counting. */
#pragma once

#include "limits/limits.h"
#include "store/store.h"

void counters_pack_check(Buffer *buffer, const Check *check);

/* Counts a request that belongs to no sale's batch. */
MUST_CHECK Error counters_pass(Store *store, const Check *checks, size_t count, Verdict *verdict);
