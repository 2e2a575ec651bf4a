#include "providers/provider.h"

#include "base/emit.h"

static bool is_always_offered(const Settings *settings)
{
    (void)settings;
    return true;
}

static bool takes_any_amount(const Settings *settings, int64_t amount_minor)
{
    (void)settings, (void)amount_minor;
    return true;
}

static const Provider balance_provider = { "balance", is_always_offered, takes_any_amount,
                                           .settles_at_once = true };

const Provider *const providers[] = { &balance_provider, &wechat_provider, &stripe_provider, NULL };

const Provider *provider_find(const Settings *settings, Str name)
{
    const Provider *const *provider = providers;
    while (*provider && !str_is(name, (*provider)->name))
        provider++;
    return *provider && (*provider)->is_offered(settings) ? *provider : NULL;
}

void providers_emit(Buffer *json, const char *key, const Settings *settings, int64_t amount_minor)
{
    emit_array(json, key);
    for (const Provider *const *provider = providers; *provider; provider++) {
        if ((*provider)->is_offered(settings) &&
            (amount_minor < 0 || (*provider)->takes(settings, amount_minor)))
            emit_text(json, NULL, (*provider)->name);
    }
    emit_array_end(json);
}

const char *providers_check(const Settings *settings, Arena *arena)
{
    const char *problem = NULL;
    for (const Provider *const *provider = providers; *provider && !problem; provider++)
        problem = (*provider)->check ? (*provider)->check(settings, arena) : NULL;
    return problem;
}
