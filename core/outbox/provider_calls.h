/* The kinds of call that every payment provider's channel has. */
#pragma once

#include "base/clock.h"
#include "outbox/channel.h"
#include "providers/provider.h"

enum { PROVIDER_CALLS_AT_ONCE = 64 };
#define PROVIDER_PATIENCE_MS (3 * DAY_MS)

extern const OutboxKind provider_kinds[];
