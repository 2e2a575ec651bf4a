/*
 * Counts this process's replies in memory, and reports them to Redis about once a second, if there
 * were any. A report is sent until Redis confirms it, so the replies of an outage are counted too.
 */
#pragma once

#include "route.h"
#include "store/traffic.h"

/* A zeroed one is ready. */
typedef struct {
    Traffic counting, reporting;
    bool has_counted, is_unconfirmed;
    int64_t reporter, report_number;
    int64_t due_ms; /* On the steady clock. */

    const Buffer *calls; /* Among which the report is on its way, */
    size_t place;        /* and where. */
} Meter;

void meter_count(Meter *meter, ErrorCode code, int64_t took_ms);

/* For the rush loop: adds a report that is due to a round's `calls`; later, sees how it went. */
void meter_add_call(Meter *meter, Pool pool, Buffer *calls);
void meter_take_reply(Meter *meter, const Buffer *calls);

/* Both in one, waiting for Redis. Once a stop is requested, a report is always due. */
void meter_report(Meter *meter, Pool pool, Redis *redis);
