/* nginx with a certificate, called by the curl command, which checks it. */
#include "harness/harness.h"

#include <sys/stat.h>

#define HOST "shop.test"

static void make_certificate(const char *folder)
{
    const Outcome made = program_run((Launch){
        .arguments = ARGUMENTS("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                               "ec_paramgen_curve:P-256", "-nodes", "-subj", ("/CN=" HOST),
                               "-keyout", "key.pem", "-out", "certificate.pem"),
        .folder = folder });
    cr_assert_eq(made.status, 0, "%s", made.err);
}

/* The head and the body, or nothing if the certificate is not `trusted`. */
static const char *call(const Shop *shop, const char *trusted, const char *path, const char *body)
{
    const char *origin = text("https://" HOST ":%d", shop->port);
    return program_run((Launch){ ARGUMENTS(
                           "curl", "-si", "--noproxy", "*", "--cacert", trusted, "--resolve",
                           text(HOST ":%d:127.0.0.1", shop->port), "-H", text("Origin: %s", origin),
                           text("%s%s", origin, path), body ? "--json" : NULL, body) })
        .out;
}

Scenario(https, serves_redirects_answers_challenges_and_takes_a_renewed_certificate)
{
    Shop *shop = shop_new((ShopOptions){ 0 });
    Shop plain = { .port = scenario_port() };
    plain.url = text("http://127.0.0.1:%d", plain.port);
    const char **settings = shop->options.settings;
    const char *certificate = text("%s/certificate.pem", scenario_folder());
    settings[0] = text("nginx.certificate=%s", certificate);
    ASSERT_CONTAINS(shop_run_refused(shop).err, "must be set together");
    settings[1] = "nginx.certificate_key=key.pem";
    ASSERT_CONTAINS(shop_run_refused(shop).err, "shop.public_url must be like https://");
    settings[2] = text("shop.public_url=https://" HOST ":%d/", shop->port);
    ASSERT_CONTAINS(shop_run_refused(shop).err, "certificate.pem: No such file");
    settings[3] = text("nginx.http_port=%d", plain.port);
    make_certificate(scenario_folder());
    shop_run(shop);
    ASSERT_CONTAINS(file_text(shop->supervisor->out_path), "ready: https://" HOST);

    const char *page = call(shop, certificate, "/", NULL);
    ASSERT_CONTAINS(page, "HTTP/2 200");
    ASSERT_CONTAINS(page, "strict-transport-security: max-age=");
    const char *person = json("{'name':'ada','password':'a long password'}");
    ASSERT_CONTAINS(call(shop, certificate, "/api/accounts", person), "HTTP/2 201");
    ASSERT_CONTAINS(call(shop, certificate, "/api/sessions", person), "; Secure");
    ASSERT_PROBLEM(api_get(shop, ANYONE, "/"), 400, "bad_input");

    const Request visit = { .path = "/sale?id=7", .headers = { "Host: elsewhere.test" } };
    cr_assert_str_eq(response_header(ASSERT_STATUS(api_send(&plain, visit), 308), "Location"),
                     text("https://" HOST ":%d/sale?id=7", shop->port));
    mkdir(shop_path(shop, "acme/.well-known"), 0700);
    mkdir(shop_path(shop, "acme/.well-known/acme-challenge"), 0700);
    scenario_file(text("shop-%d/acme/.well-known/acme-challenge/Ab-1", shop->port), "proof");
    cr_assert_str_eq(api_get(&plain, ANYONE, "/.well-known/acme-challenge/Ab-1").body, "proof");

    const char *old = scenario_file("old.pem", file_text(certificate));
    scenario_file("certificate.pem", "half a file");
    ASSERT_CONTAINS(shop_command(shop, NULL, "reload").err, "cannot load certificate");
    ASSERT_CONTAINS(call(shop, old, "/api/time", NULL), "HTTP/2 200");

    make_certificate(scenario_folder());
    cr_assert_str_empty(call(shop, certificate, "/api/time", NULL));
    cr_assert_eq(shop_command(shop, NULL, "reload").status, 0);
    WAIT_UNTIL(strstr(call(shop, certificate, "/api/time", NULL), "HTTP/2 200"));

    shop_kill(shop, "nginx");
    WAIT_UNTIL(strstr(call(shop, certificate, "/api/time", NULL), "HTTP/2 200"));
}
