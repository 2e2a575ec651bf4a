/* One FastCGI process. It keeps nothing that matters, so more of them add capacity. */
#pragma once

#include "base/fields.h"
#include "frequency.h"
#include "limits/peers.h"
#include "meter.h"
#include "route.h"
#include "store/revocations.h"

typedef struct Server {
    Pool pool;
    int listener;
    Peers peers;
    Store store;
    Frequency frequency;
    Meter meter;

    /* In the rush pool only. */
    Mirror mirror;
    FieldsMemo last_body;
} Server;

/* These return when the process is asked to stop. */
void server_run_rush(Server *server);
void server_run_blocking(Server *server);
