/* Checks that stock and money add up. Safe during a rush: what is under way is no difference. */
#pragma once

#include "store/store.h"

typedef struct {
    void (*report)(const char *difference); /* Called with one sentence for each. */
    int64_t differences;
    bool redis_skipped; /* The shop is stopped, so only SQL was checked. */
} Audit;

/* An error means that the audit could not be made, not that it found something. */
MUST_CHECK Error audit_run(Store *store, Audit *audit);

/* For the parts of the audit. */
void audit_report(Store *store, Audit *audit, const char *format, ...) PRINTF_LIKE(3);
MUST_CHECK Error audit_redis(Store *store, Audit *audit);
