/* The whole shop's figures, in Prometheus's text format. */
#pragma once

#include "store/store.h"

#define METRICS_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* Leaves out the figures of a server that does not answer, and says so in its `_up` gauge. */
void metrics_write(Store *store, Buffer *text);
