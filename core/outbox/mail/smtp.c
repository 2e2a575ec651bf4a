#include "outbox/mail/smtp.h"

#include "outbox/mail/message.h"
#include "store/emails.h"
#include "store/storefront.h"

#include <inttypes.h>
#include <unistd.h>

enum { SMTP_FAILURE = 400, SMTP_PERMANENT_FAILURE = 500 };

const char *smtp_check(const Settings *settings, Arena *arena)
{
    if (!emails_are_on(settings))
        return NULL;
    const Str url = str_of(settings->mail_smtp_url);
    if (!str_starts_with(url, STR("smtps://")) && !str_starts_with(url, STR("smtp://")))
        return "mail.smtp_url must start with smtps:// or smtp://";
    if (!email_parse(arena, settings->mail_from))
        return "mail.from must be a bare address, like shop@example.com";
    if (*settings->mail_ca_file && access(settings->mail_ca_file, R_OK) != 0)
        return "mail.ca_file cannot be read";
    return NULL;
}

static size_t give_bytes(char *bytes, size_t size, size_t count, void *context)
{
    Str *rest = context;
    const size_t given = size * count < rest->len ? size * count : rest->len;
    memcpy(bytes, rest->ptr, given);
    *rest = (Str){ rest->ptr + given, rest->len - given };
    return given;
}

static void aim_at_server(CURL *curl, const Settings *settings)
{
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "smtp,smtps");
    curl_easy_setopt(curl, CURLOPT_URL, settings->mail_smtp_url);
    curl_easy_setopt(curl, CURLOPT_USE_SSL, (long)CURLUSESSL_ALL);
    if (*settings->mail_ca_file) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, settings->mail_ca_file);
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    }
    if (*settings->mail_user) {
        curl_easy_setopt(curl, CURLOPT_USERNAME, settings->mail_user);
        curl_easy_setopt(curl, CURLOPT_PASSWORD, settings->mail_password);
    }
}

Ruling smtp_prepare(Store *store, Delivery *delivery, const char *to, Letter letter)
{
    Arena *arena = store->arena;
    const char *problem = smtp_check(&store->settings, arena);
    if (problem)
        return (Ruling){ RULING_STUCK, problem };

    const OutboxRow *row = &delivery->row;
    const char *shop_name = storefront_load(store).name;
    const Message message = {
        .from = email_parse(arena, store->settings.mail_from),
        .to = to,
        .from_name = shop_name,
        .id = arena_printf(arena, "%" PRId64 ".%" PRId64, row->created_at_ms, row->id),
        .at_ms = row->created_at_ms,
        .letter = { letter.subject, arena_printf(arena, "%s\n\n-- \n%s", letter.body, shop_name) },
    };
    Str *unsent = ARENA_NEW(&delivery->arena, Str, 1);
    *unsent = message_format(&delivery->arena, &message);

    CURL *curl = delivery->curl;
    aim_at_server(curl, &store->settings);
    delivery->list = curl_slist_append(NULL, to);
    curl_easy_setopt(curl, CURLOPT_MAIL_FROM, message.from);
    curl_easy_setopt(curl, CURLOPT_MAIL_RCPT, delivery->list);
    curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl, CURLOPT_READFUNCTION, give_bytes);
    curl_easy_setopt(curl, CURLOPT_READDATA, unsent);
    return (Ruling){ RULING_SEND };
}

Ruling smtp_conclude(Store *store, Delivery *delivery)
{
    if (delivery->result == CURLE_OK)
        return (Ruling){ RULING_DONE };
    long reply = 0;
    curl_easy_getinfo(delivery->curl, CURLINFO_RESPONSE_CODE, &reply);
    /* A refused sign-in or STARTTLS is no fault of this mail, which goes once that is mended. */
    if (reply < SMTP_FAILURE || delivery->result == CURLE_LOGIN_DENIED ||
        delivery->result == CURLE_USE_SSL_FAILED)
        return delivery_retry(delivery);
    return (Ruling){ reply < SMTP_PERMANENT_FAILURE ? RULING_RETRY : RULING_STUCK,
                     arena_printf(store->arena, "The mail server answered %ld", reply) };
}
