#include "outbox/provider_calls.h"

static int64_t pace(const Settings *settings)
{
    return wechat_provider.is_offered(settings) ? settings->wechat_calls_per_second : 0;
}

const Channel wechat_channel = { "wechat", pace, PROVIDER_CALLS_AT_ONCE, PROVIDER_PATIENCE_MS,
                                 provider_kinds };
