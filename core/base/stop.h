/* The request to stop, which every long-running loop checks. */
#pragma once

#include <stdbool.h>

/* SIGINT and SIGTERM set the flag and end a poll; reads and writes carry on. SIGPIPE is ignored. */
void stop_on_signals(void);

bool stop_requested(void);
