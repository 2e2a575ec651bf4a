#include "outbox/outside.h"

#include "outbox/mail/smtp.h"
#include "outbox/webhook.h"
#include "providers/provider.h"

const char *outside_check(const Settings *settings, Arena *arena)
{
    const char *problem = providers_check(settings, arena);
    problem = problem ? problem : smtp_check(settings, arena);
    return problem ? problem : webhook_check(settings, arena);
}
