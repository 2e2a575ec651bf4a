/* The commands and the monitors tell an operator the truth about the shop. */
#include "harness/harness.h"

#include <stdlib.h>
#include <unistd.h>

#define REHEARSAL_WITHOUT_DIR                                                                  \
    ((Launch){ ARGUMENTS("env", text("TMPDIR=%s", scenario_folder()), program_path("seckill"), \
                         "rehearse", "--buyers", "5", "--seconds", "4") })

static void assert_not_rehearsed(const char *cause)
{
    const Outcome outcome = program_run(REHEARSAL_WITHOUT_DIR);
    cr_assert_eq(outcome.status, 1, "%s%s", outcome.out, outcome.err);
    ASSERT_CONTAINS(outcome.err, text("cannot enter var: %s", cause));
}

Scenario(operating, a_rehearsal_takes_the_defaults_only_without_a_folder_and_says_so)
{
    /* A folder's mode would not keep root out. */
    const char *var = scenario_file("var", "");
    assert_not_rehearsed("Not a directory");
    cr_assert(unlink(var) == 0 && symlink("unmounted/shop", var) == 0);
    assert_not_rehearsed("No such file");

    cr_assert_eq(unlink(var), 0);
    Program *program = program_start(REHEARSAL_WITHOUT_DIR);
    WAIT_UNTIL(strstr(file_text(program->out_path), "The sale opens"));
    ASSERT_CONTAINS(program_stop(program).out, "the default settings");
}

static long number_after(const char *whole, const char *label)
{
    ASSERT_CONTAINS(whole, label);
    return strtol(strstr(whole, label) + strlen(label), NULL, 10);
}

Scenario(operating, the_doctor_counts_the_connections_that_nginx_takes)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const char *nginx = file_text(text("%s/run/nginx/nginx.conf", shop->dir));
    cr_assert_eq(number_after(shop_command(shop, NULL, "doctor").out, "so up to "),
                 number_after(nginx, "worker_processes ") *
                     number_after(nginx, "worker_connections "));
}

Scenario(operating, a_refusal_at_a_gate_is_counted_as_one)
{
    Shop *shop = shop_start((ShopOptions){ 0 });
    const Listing sale = shop_open_sale(shop, "'price':100,'stock':2,'invite_only':true");
    const Response refusal = ASSERT_PROBLEM(buy(shop, shop_buyer(shop), sale), 403, "forbidden");
    cr_assert_str_eq(response_text(refusal, "gate"), "invite");
    WAIT_UNTIL(strstr(api_get(shop, shop_admin(shop), "/api/metrics").body,
                      "replies_total{pool=\"rush\",code=\"forbidden\"} 1\n"));
}

Scenario(operating, head_is_answered_like_get_and_leaves_the_cache_whole)
{
    Shop *shop = shop_start((ShopOptions){ .demo = true });
    const char *const paths[] = { "/api/health", "/api/ready", "/api/time", "/api/products",
                                  "/api/sales/10001" };
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        ASSERT_STATUS(api_send(shop, (Request){ "HEAD", paths[i] }), 200);
        cr_assert(ASSERT_OK(api_get(shop, ANYONE, paths[i])).json, "%s", paths[i]);
    }
    ASSERT_STATUS(api_send(shop, (Request){ "HEAD", "/api/me" }), 401);
    ASSERT_STATUS(api_send(shop, (Request){ "HEAD", "/api/sales/10001/close" }), 404);
}
