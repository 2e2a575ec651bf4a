/* Frequency counters in Redis, shared by every backend. lua/lib/counting.lua does the counting. */
#pragma once

#include "limits/limits.h"
#include "store/store.h"

enum { WINDOW_SIZE = 10 };

/* The checks that one call will count. */
typedef struct {
    Buffer names, rules;
    size_t count;
} CheckList;

CheckList counters_list(Arena *arena);

/* Adds one request's checks. `caller`, from 1 to 255, tells it from the others in the call. */
void counters_add(CheckList *list, size_t caller, bool is_buy, const Check *checks, size_t count);
Str counters_pack(const CheckList *list);

/* `windows` has what Redis returned for each of a request's checks. */
Verdict counters_judge(const Check *checks, Str windows, bool refused, int64_t now_ms);

/* Adds the two keys of a sale's counters to a call that has the sale's tag. */
void counters_add_keys(Call *call, int64_t sale_id);

/* For the rush pool, outside a batch. Routes without a sale share the counters of sale 0. */
Call counters_call(Arena *arena, int64_t sale_id, const Check *checks, size_t count);
Verdict counters_verdict(const Call *call, const Check *checks);

/* For the other pools. */
MUST_CHECK Error counters_pass(Store *store, const Check *checks, size_t count, Verdict *verdict);
/* Takes back one request that counters_pass has let through. */
MUST_CHECK Error counters_take_back(Store *store, const Check *checks, size_t count);
