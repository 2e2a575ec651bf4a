/* Frequency counters in Redis, shared by every backend. lua/lib/counting.lua does the counting. */
#pragma once

#include "limits/limits.h"
#include "store/store.h"

void counters_pack_check(Buffer *buffer, const Check *check);

/* Adds the two keys of a sale's counters to a call that has the sale's tag. */
void counters_add_keys(Call *call, int64_t sale_id);

/* For the rush pool, outside a batch. Routes without a sale share the counters of sale 0. */
Call counters_call(Arena *arena, int64_t sale_id, const Check *checks, size_t count);
Verdict counters_verdict(const Call *call);

/* For the other pools. */
MUST_CHECK Error counters_pass(Store *store, const Check *checks, size_t count, Verdict *verdict);
/* Takes back one request that counters_pass has let through. */
MUST_CHECK Error counters_take_back(Store *store, const Check *checks, size_t count);
/* The whole seconds until a refusal ends. */
int64_t counters_wait_s(const Verdict *verdict);
