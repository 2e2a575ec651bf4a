/* deploy/example/run, used as its reader would. */
#include "harness/cluster.h"
#include "harness/harness.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BUYERS = 600, STOCK = 100, START_WAIT_MS = 90000 };

/* The harness would kill the script, and leave its servers behind. */
static void interrupt(void *subject)
{
    Program *example = subject;
    if (!program_has_ended(example) && kill(example->pid, SIGTERM) == 0)
        waitpid(example->pid, NULL, 0);
    example->ended = true;
}

static Program *start_example(void)
{
    Program *example = program_start((Launch){ ARGUMENTS(
        "env", text("SECKILL=%s", program_path("seckill")), text("TMPDIR=%s", scenario_folder()),
        (EXAMPLE_FOLDER "/run"), "8080", cluster_address()) });
    scenario_defer(interrupt, example);
    WAIT_WITHIN(START_WAIT_MS,
                program_has_ended(example) || strstr(file_text(example->out_path), "ready: "));
    cr_assert_not(example->ended, "%s", file_text(example->err_path));
    return example;
}

static Shop host_of(const Program *example, const char *name)
{
    Str output = str_of(file_text(example->out_path));
    cr_assert(str_is(str_cut(&output, ' '), "hosts:"));
    const Str hosts = str_cut(&output, '\n');
    return (Shop){ .dir = text("%.*s/%s", (int)hosts.len, hosts.ptr, name),
                   .url = text("http://%s:8080", cluster_address()) };
}

/* The upload goes to a backend, whose folder nginx cannot see. */
static void assert_picture_reaches_the_front(Shop *front, Listing sale)
{
    const char *url = listing_add_picture(front, sale);
    cr_assert_neq(access(shop_path(front, url), F_OK), 0);
    const Response from_sql = ASSERT_OK(api_get(front, ANYONE, url));
    const Response from_disk = ASSERT_OK(api_get(front, ANYONE, url));
    cr_assert_null(response_header(from_disk, "X-Backend"));
    cr_assert_eq(from_sql.body_size, from_disk.body_size);
}

Scenario(example, sells_exactly_its_stock_through_three_backends_and_leaves_nothing_behind)
{
    Program *example = start_example();
    Shop front = host_of(example, "front"), backend = host_of(example, "backend-1");
    cr_assert_eq(shop_pids(&front, "worker").count + shop_pids(&backend, "worker").count, 2);
    cr_assert_eq(shop_pids(&backend, "nginx").count + shop_pids(&backend, "redis").count, 0);

    const Listing sale = shop_open_sale(&front, "'price':100,'stock':%d", STOCK);
    const Responses replies = buy_at_once(&front, sale, BUYERS);
    cr_assert_eq(count_status(replies, 202), STOCK);
    cr_assert_eq(count_code(replies, "sold_out"), BUYERS - STOCK);
    for (int port = 9010; port <= 9030; port += 10) {
        size_t answered = 0;
        for (size_t i = 0; i < replies.count; i++)
            answered += str_is(str_of(response_header(replies.items[i], "X-Backend")),
                               text("%s:%d", cluster_address(), port));
        cr_assert_gt(answered, BUYERS / 4);
    }
    WAIT_UNTIL(shop_count_orders(&front, sale, "unpaid") == STOCK);
    ASSERT_AUDIT(&backend);
    assert_picture_reaches_the_front(&front, sale);

    const pid_t rush = shop_pids(&backend, "rush").items[0];
    const char *redis = file_text(shop_path(&front, "../data/redis-6/pid"));
    const Outcome end = program_stop(example);
    cr_assert_eq(end.status, 0, "%s", end.err);
    cr_assert_not(process_is_alive(rush) || process_is_alive((pid_t)strtol(redis, NULL, 10)));
    cr_assert_neq(access(front.dir, F_OK), 0);
}
