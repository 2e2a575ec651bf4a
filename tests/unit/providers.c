#include "providers/provider.h"
#include "providers/wechat_keys.h"
#include "suite.h"

#define SIGNATURE "35495024f4ef3f94e5a93e22221544c4b75e9a42300cd965ab81cb85cd994e91"
#define SIGNED_AT_MS INT64_C(1700000000000)

Suite(providers);

static Settings stripe_in(const char *currency)
{
    Settings settings;
    cr_assert_null(settings_read(&settings, &arena));
    settings.shop_currency = currency;
    settings.stripe_secret_key = "sk_test_1";
    settings.stripe_webhook_secret = "whsec_test";
    return settings;
}

static const char *only_header(void *source, const char *name)
{
    return strcmp(name, "Stripe-Signature") == 0 ? source : NULL;
}

static bool stripe_accepts(const char *header, int64_t now_ms)
{
    const Settings settings = stripe_in("USD");
    const HttpMessage message = { 0, STR("{}"), only_header, (void *)header };
    return !stripe_provider
                .read_notification(&(Exchange){ &arena, &settings, now_ms }, &message,
                                   &(Buffer){ .arena = &arena })
                .code;
}

Test(providers, any_fresh_v1_signature_of_stripe_counts)
{
    static const char header[] = "t=1700000000,v1=" SIGNATURE;
    cr_assert(stripe_accepts(header, SIGNED_AT_MS + 299000));
    cr_assert(stripe_accepts("t=1700000000,v1=00,v1=" SIGNATURE ",v0=11", SIGNED_AT_MS));
    cr_assert_not(stripe_accepts(header, SIGNED_AT_MS + 301000));
    cr_assert_not(stripe_accepts(header, SIGNED_AT_MS - 301000));
    cr_assert_not(stripe_accepts("t=1700000000,v0=" SIGNATURE, SIGNED_AT_MS));
    cr_assert_not(stripe_accepts("t=1700000001,v1=" SIGNATURE, SIGNED_AT_MS));
    cr_assert_not(stripe_accepts(NULL, SIGNED_AT_MS));
}

Test(providers, stripe_counts_each_currency_in_its_own_way)
{
    const Settings dinars = stripe_in("KWD"), yen = stripe_in("JPY"), kronur = stripe_in("ISK");
    cr_assert_not(stripe_provider.is_offered(&dinars));
    cr_assert(stripe_provider.takes(&yen, 50) && !stripe_provider.takes(&yen, 49));
    cr_assert(stripe_provider.takes(&kronur, 999999) && !stripe_provider.takes(&kronur, 1000000));

    const Checkout checkout = { .amount_minor = 500, .order_id = "o", .number = "n" };
    Exchange exchange = { &arena, &kronur, SIGNED_AT_MS, STEP_QUERY, &checkout };
    cr_assert(strstr(stripe_provider.describe(&exchange, "Tea", 0), "[unit_amount]=50000&"));
    Answer answer = { .reports.arena = &arena };
    const HttpMessage reply = { 200, STR("{\"id\":\"cs\",\"amount_total\":50000}"), only_header };
    stripe_provider.read(&exchange, &reply, &answer);
    cr_assert_eq(BUFFER_ITEMS(&answer.reports, Report)->amount_minor, 500);
}

Test(providers, no_problem_quotes_the_key)
{
    const Settings settings = stripe_in("USD");
    for (int status = 400; status <= 401; status++) {
        Answer answer = { 0 };
        const HttpMessage reply = { status, STR("{\"error\":{\"message\":\"Bad key sk_test_1\"}}"),
                                    only_header };
        stripe_provider.read(&(Exchange){ &arena, &settings, .step = STEP_CREATE }, &reply,
                             &answer);
        cr_assert_eq(answer.kind, ANSWER_REFUSED);
        cr_assert_null(strstr(str_of(answer.problem).ptr, "sk_test"));
    }
}

Test(providers, half_made_settings_are_named)
{
    Settings settings = stripe_in("USD");
    cr_assert_null(providers_check(&settings, &arena));
    settings.wechat_merchant_id = "1900000001";
    cr_assert(strstr(providers_check(&settings, &arena), "app_id"));
    cr_assert_null(provider_find(&settings, STR("wechat")));

    settings = stripe_in("USD");
    settings.stripe_webhook_secret = "";
    cr_assert(strstr(providers_check(&settings, &arena), "stripe.webhook_secret"));
    cr_assert_null(provider_find(&settings, STR("stripe")));
}

Test(providers, a_wechat_resource_opens_only_as_it_was_sealed)
{
    static const char key[] = "0123456789abcdef0123456789abcdef";
    const Str nonce = STR("abcdefghijkl"), sealed = STR("Eu6onfHUEIuHuUJ2U2443mIzhnIIlMg=");
    Str plain;
    cr_assert(wechat_decrypt(&arena, key, nonce, STR("transaction"), sealed, &plain));
    cr_assert(str_is(plain, "{\"a\":1}"));
    cr_assert_not(wechat_decrypt(&arena, key, nonce, STR("refund"), sealed, &plain));
    cr_assert_not(wechat_decrypt(&arena, key, nonce, STR("transaction"), STR("Eu6o"), &plain));
}
