/* `seckill rehearse`: small days, with the command's own scratch shop. */
#include "harness/harness.h"

#include "store/sales.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define ON_DISK(...) "env", text("TMPDIR=%s", scenario_folder()), __VA_ARGS__
#define REHEARSE(...)                                                                           \
    program_path("seckill"), "rehearse", "--dir", scenario_folder(), "--report", report_path(), \
        __VA_ARGS__
#define rehearsal(...) ((Launch){ ARGUMENTS(ON_DISK(REHEARSE(__VA_ARGS__))) })

static const char *report_path(void)
{
    return text("%s/report.html", scenario_folder());
}

static size_t count_files(const char *pattern)
{
    glob_t found = { 0 };
    glob(text("%s/%s", scenario_folder(), pattern), 0, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static const char *after(const char *output, const char *label)
{
    ASSERT_CONTAINS(output, label);
    return strstr(output, label) + strlen(label);
}

/* Returns once the sale is there. */
static Shop *scratch_shop_of(const Program *program)
{
    WAIT_UNTIL(strstr(file_text(program->out_path), "The sale opens"));
    const char *dir = after(file_text(program->out_path), ", in ");
    Shop *shop = ARENA_NEW(scenario_arena(), Shop, 1);
    shop->dir = text("%.*s", (int)strcspn(dir, "\n"), dir);
    return shop;
}

static void assert_sound_day(Outcome outcome, const char *answered)
{
    cr_assert_eq(outcome.status, 0, "%s%s", outcome.out, outcome.err);
    ASSERT_CONTAINS(outcome.out, answered);
    ASSERT_CONTAINS(outcome.out, "ok      The audit finds that stock and money add up");
    cr_assert_gt(strtol(after(outcome.out, "orders, of which "), NULL, 10), 0, "%s", outcome.out);
    cr_assert_eq(count_files("seckill-rehearsal-*"), 0);
}

Scenario(rehearse, a_rush_takes_only_safe_settings_and_leaves_only_its_report)
{
    scenario_file("<b>&.json", "{ \"ClientRateLimiting\": { \"EnableEndpointRateLimiting\": true, "
                               "\"GeneralRules\": [{ \"Endpoint\": \"post:/api/sales/*/orders\", "
                               "\"Period\": \"1s\", \"Limit\": 3 }] } }");
    const int closed = scenario_port();
    scenario_file("seckill.ini", text("pools.shop = 2\nlimits.rules = <b>&.json\n"
                                      "database.url = postgresql://me:hunter2@127.0.0.1:%d/shop\n"
                                      "redis.url = redis://127.0.0.1:%d\n",
                                      closed, closed));
    Program *program =
        program_start(rehearsal("--buyers", "200", "--stock", "20", "--bots", "2", "--latecomers",
                                "10", "--sign-ups", "1", "--seconds", "7"));
    Shop *scratch = scratch_shop_of(program);
    cr_assert_eq(shop_pids(scratch, "shop").count, 2);
    ASSERT_CONTAINS(file_text(shop_path(scratch, "limits.json")), "\"Limit\": 3");

    const Outcome outcome = program_wait(program);
    assert_sound_day(outcome, "200 of 200 people had an answer");
    ASSERT_CONTAINS(outcome.out, "defaults: database.url, redis.url.");
    cr_assert_eq(count_files("secret.key") + count_files("seckill.db") + count_files("run"), 0);

    const char *report = file_text(report_path());
    ASSERT_CONTAINS(report, "pools.shop = 2, limits.rules = &lt;b>&amp;.json");
    ASSERT_CONTAINS(report, "Time to sell out");
    ASSERT_CONTAINS(report, "<th>Sign up and in<td>2<td>0");
    ASSERT_CONTAINS(report, "<polygon");
    static const char *const absent[] = { "hunter2", "<script", "src=", "href=", "url(", "nan" };
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        cr_assert_null(strstr(report, absent[i]), "%s", absent[i]);
}

Scenario(rehearse, a_draw_is_played_with_fewer_open_files_than_people)
{
    const Outcome outcome = program_run((Launch){
        ARGUMENTS(ON_DISK("prlimit", "--nofile=256",
                          REHEARSE("--mode", "draw", "--buyers", "300", "--stock", "20", "--bots",
                                   "2", "--latecomers", "10", "--seconds", "7"))) });
    assert_sound_day(outcome, "300 of 300 people had an answer");
    ASSERT_CONTAINS(outcome.out, "Time to draw");
    ASSERT_CONTAINS(file_text(report_path()), "allowed 224 connections at once");
}

/* More stock is in order for the audit, so only the replies can show that it was sold. */
Scenario(rehearse, a_broken_invariant_fails_the_rehearsal)
{
    Program *program = program_start(
        rehearsal("--buyers", "100", "--stock", "5", "--latecomers", "0", "--seconds", "7"));
    Shop *scratch = scratch_shop_of(program);
    Store *store = shop_store(scratch);
    Sale sale;
    ASSERT_DONE(sale_load(store, shop_sql_int(scratch, "SELECT id FROM sales"), &sale));
    ASSERT_DONE(DB_WRITE(store->db, sale_raise_stock(store, &sale, 1, 20)));
    shop_sql(scratch, "UPDATE accounts SET balance = 1 WHERE role = 'admin'");

    const Outcome outcome = program_wait(program);
    cr_assert_eq(outcome.status, 1, "%s%s", outcome.out, outcome.err);
    ASSERT_CONTAINS(outcome.out, "Do not hold this sale");
    ASSERT_CONTAINS(outcome.out, "BROKEN  No more units were held than the stock");
    ASSERT_CONTAINS(outcome.out,
                    "BROKEN  The audit finds that stock and money add up (differences: 1)");
    ASSERT_CONTAINS(outcome.out, "ok      No accepted order was lost");
    ASSERT_CONTAINS(file_text(report_path()), "Broken: No more units");
}

Scenario(rehearse, an_interrupt_leaves_no_process_and_no_file)
{
    Program *program = program_start(rehearsal("--buyers", "50", "--seconds", "600"));
    const Pids pids = shop_pids(scratch_shop_of(program), NULL);
    cr_assert_gt(pids.count, 0);
    kill(program->pid, SIGINT);

    const Outcome outcome = program_wait(program);
    cr_assert_eq(outcome.status, 1);
    ASSERT_CONTAINS(outcome.err, "interrupted");
    for (size_t i = 0; i < pids.count; i++)
        cr_assert_not(process_is_alive(pids.items[i]));
    cr_assert_eq(count_files("seckill-rehearsal-*") + count_files("report.html"), 0);
}

Scenario(rehearse, mistakes_are_named_before_the_day_is_played)
{
    scenario_file("seckill.ini", "limits.rules = rules.json\n");
    scenario_file("rules.json", "{ \"ClientRateLimiting\": ");
    const struct {
        const char *option, *value, *message;
        int status;
    } cases[] = {
        { "--buyers", "0", "--buyers must be a whole number from 1 to", 2 },
        { "--sign-ups", "10001", "--sign-ups must be a whole number from 0 to 10000", 2 },
        { "--mode", "lottery", "--mode must be rush or draw", 2 },
        { "--report", text("%s/missing/report.html", scenario_folder()), "cannot write the report",
          1 },
        { "--report", scenario_folder(), "not a plain file", 1 },
        { "--dir", text("%s/missing", scenario_folder()), "cannot enter", 1 },
        { "--seed", "1", "the scratch shop did not start", 1 },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Outcome outcome = program_run(rehearsal(cases[i].option, cases[i].value));
        cr_assert_eq(outcome.status, cases[i].status, "%s: %s", cases[i].option, outcome.err);
        ASSERT_CONTAINS(outcome.err, cases[i].message);
    }
    cr_assert_eq(count_files("seckill-rehearsal-*"), 0);
}
