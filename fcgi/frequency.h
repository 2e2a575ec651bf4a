/* Applies the frequency limits to requests. */
#pragma once

#include "limits/limits.h"
#include "route.h"
#include "store/store.h"

typedef struct {
    Limits *limits;
} Frequency;

MUST_CHECK Error frequency_open(Frequency *frequency, Store *store);
void frequency_close(Frequency *frequency);

/* Selects the request's checks and counts them; in the rush pool, the sale's batch counts them. */
MUST_CHECK Error frequency_admit(Request *request);

/* Puts a verdict into the response: its headers, or its refusal. */
MUST_CHECK Error frequency_answer(Request *request, const Verdict *verdict);
