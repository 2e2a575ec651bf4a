/* The settings, and the files that they name. No call leaves the machine. */
#include "doctor/doctor.h"

#include "limits/limits.h"
#include "outbox/mail/smtp.h"
#include "outbox/webhook.h"
#include "providers/provider.h"

#include <sys/stat.h>

enum { TOKEN_LENGTH_MIN = 16 };

static void check_providers(Doctor *doctor)
{
    const Settings *settings = &doctor->store->settings;
    for (const Provider *const *each = providers; *each; each++) {
        const Provider *provider = *each;
        const char *problem =
            provider->check ? provider->check(settings, doctor->store->arena) : NULL;
        if (problem || (provider->check && provider->is_offered(settings)))
            doctor_report(doctor, grade_of(false, problem), "correct that in " SETTINGS_FILE,
                          "%s: %s", provider->name, problem ? problem : "the keys can be read");
    }
    if (strstr(settings->stripe_secret_key, "_test_"))
        doctor_report(doctor, GRADE_WARNING, "set stripe.secret_key to a live key before the sale",
                      "stripe: with a test key, orders count as paid though no money moves");
}

static void check_channel(Doctor *doctor, const char *name, const char *url,
                          const char *(*check)(const Settings *settings, Arena *arena))
{
    const char *problem = check(&doctor->store->settings, doctor->store->arena);
    if (*url)
        doctor_report(doctor, grade_of(false, problem), "correct that in " SETTINGS_FILE, "%s: %s",
                      name, problem ? problem : "set up");
}

static void check_public_url(Doctor *doctor)
{
    const Settings *settings = &doctor->store->settings;
    const char *url = settings_public_url(settings, doctor->store->arena);
    const char *mend =
        "set shop.public_url to the address that buyers use, like https://shop.example";
    const bool is_secure = str_starts_with(str_of(url), STR("https://"));
    const char *host = is_secure || str_starts_with(str_of(url), STR("http://"))
                           ? strchr(url, ':') + strlen("://")
                           : "";
    if (!*host || strpbrk(host, "/?# "))
        doctor_report(doctor, GRADE_PROBLEM, mend, "public URL: %s is not a scheme and a host",
                      url);
    else if (str_starts_with(str_of(host), STR("127.")) ||
             str_starts_with(str_of(host), STR("localhost")))
        doctor_report(doctor, GRADE_WARNING, mend,
                      "public URL: %s works on this machine only, in links and for providers", url);
    else
        doctor_report(doctor, grade_of(!is_secure, false), mend, "public URL: %s%s", url,
                      is_secure ? "" : " is not HTTPS, which passwords and providers need");
}

static void check_rules(Doctor *doctor)
{
    Store *store = doctor->store;
    Limits *limits = NULL;
    const char *problem = limits_open(&limits, store->arena, &store->settings, &store->secret);
    limits_close(limits);
    const char *path = store->settings.limits_rules;
    doctor_report(doctor, grade_of(false, problem),
                  "correct the file of limits.rules: the shop cannot start with it",
                  "frequency rules: %s",
                  problem ? problem
                  : *path ? path
                          : "the defaults");
}

static void check_secrets(Doctor *doctor)
{
    static const char *const files[] = { SECRET_FILE, SETTINGS_FILE };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        struct stat about;
        if (stat(files[i], &about) == 0 && about.st_mode & S_IROTH)
            doctor_report(doctor, GRADE_WARNING, "chmod 600 it", "%s: anybody may read it",
                          files[i]);
    }
    const char *token = doctor->store->settings.metrics_token;
    if (*token && strlen(token) < TOKEN_LENGTH_MIN)
        doctor_report(doctor, GRADE_WARNING, "use what `openssl rand -hex 16` prints",
                      "metrics.token: short enough to guess");
}

void doctor_check_settings(Doctor *doctor)
{
    check_public_url(doctor);
    check_rules(doctor);
    check_providers(doctor);
    check_channel(doctor, "mail", doctor->store->settings.mail_smtp_url, smtp_check);
    check_channel(doctor, "webhook", doctor->store->settings.webhook_url, webhook_check);
    check_secrets(doctor);
}
