/* Applies the frequency limits to requests, and follows changes to their file. */
#pragma once

#include "limits/limits.h"
#include "route.h"
#include "store/store.h"

/* Replaced rules are kept for this many looks at the file: requests in a round point into them. */
enum { RETIRED_LOOKS = 16 };

typedef struct {
    Limits *limits;
    Limits *retired[RETIRED_LOOKS];
    size_t looks;
    int64_t look_due_ms; /* On the steady clock. */
    uint64_t seen;       /* A hash of what the last look found. */
} Frequency;

MUST_CHECK Error frequency_open(Frequency *frequency, Store *store);
void frequency_close(Frequency *frequency);

/* Takes up a changed rule file. Cheap enough to call at any time. */
void frequency_refresh(Frequency *frequency, const Store *store);

/* Selects the request's checks and counts them; in the rush pool, the sale's batch counts them. */
MUST_CHECK Error frequency_admit(Request *request);

/* After a rush handler: counts a request that it has answered without Redis, before the reply. */
void frequency_count_answered(Request *request);

/* Puts a verdict into the response: its headers, or its refusal. */
MUST_CHECK Error frequency_answer(Request *request, const Verdict *verdict);
