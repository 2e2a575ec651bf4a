#include "outbox/provider_calls.h"

static int64_t pace(const Settings *settings)
{
    return stripe_provider.is_offered(settings) ? settings->stripe_calls_per_second : 0;
}

const Channel stripe_channel = { "stripe", pace, PROVIDER_CALLS_AT_ONCE, PROVIDER_PATIENCE_MS,
                                 provider_kinds };
