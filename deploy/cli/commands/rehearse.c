#include "base/file.h"
#include "base/stop.h"
#include "command.h"
#include "rehearse/report.h"
#include "run/folder.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_REPORT "rehearsal.html"

enum {
    PEOPLE_MAX = 1000000,
    DAY_S_MIN = 4,
    DAY_S_MAX = 3600,
    PAY_WITHIN_S_MIN = 2,
    OVERTIME_S = 20
};

typedef struct {
    const Invocation *invocation;
    const char *problem;
} Reading;

static int64_t read_number(Reading *reading, const char *name, int64_t min, int64_t max,
                           int64_t otherwise)
{
    const char *given = command_option(reading->invocation, name);
    int64_t number = 0;
    if (given && str_to_int(str_of(given), &number) && number >= min && number <= max)
        return number;
    if (given && !reading->problem)
        reading->problem = arena_printf(reading->invocation->arena,
                                        "--%s must be a whole number from %" PRId64 " to %" PRId64,
                                        name, min, max);
    return otherwise;
}

static const char *read_script(const Invocation *invocation, Script *script)
{
    Reading reading = { invocation, NULL };
    const int64_t buyers = script->buyers = read_number(&reading, "buyers", 1, PEOPLE_MAX, 10000);
    script->stock = read_number(&reading, "stock", 1, STOCK_MAX, howmany(buyers, 100));
    script->bots = read_number(&reading, "bots", 0, PEOPLE_MAX, buyers / 500);
    script->sign_ups = read_number(&reading, "sign-ups", 0, buyers, buyers / 1000);
    script->latecomers = read_number(&reading, "latecomers", 0, buyers, buyers / 10);
    script->latecomers = MAX(script->latecomers, script->sign_ups);
    script->seed = read_number(&reading, "seed", 0, UINT32_MAX, 1);

    const char *mode = command_option(invocation, "mode");
    script->mode = mode ? sale_mode_parse(mode) : MODE_RUSH;
    if (mode && strcmp(mode, sale_mode_names[script->mode]) != 0)
        return "--mode must be rush or draw";

    /* The winner of a draw learns of it only with the next poll. */
    const int64_t pay_within_s_min = PAY_WITHIN_S_MIN * (script->mode == MODE_DRAW ? 2 : 1);
    const int64_t day_s = read_number(&reading, "seconds", DAY_S_MIN, DAY_S_MAX, 45);
    script->opens_us = day_s * 4 / 9 * SECOND_US;
    script->closes_us = day_s * SECOND_US;
    script->pay_within_us = MAX(day_s * 2 / 9, pay_within_s_min) * SECOND_US;
    script->ends_us = script->closes_us + script->pay_within_us + OVERTIME_S * SECOND_US;
    return reading.problem;
}

/* Absolute, since the working directory will change; and tried now, rather than after a minute. */
static const char *find_report(const Invocation *invocation, const char **path)
{
    Arena *arena = invocation->arena;
    const char *given = command_option(invocation, "report");
    *path = folder_absolute(arena, given ? given : DEFAULT_REPORT);

    struct stat status;
    if (lstat(*path, &status) == 0 && !S_ISREG(status.st_mode))
        return arena_printf(arena, "cannot write the report to %s, which is not a plain file",
                            *path);
    const char *folder = dirname(arena_printf(arena, "%s", *path));
    return access(folder, W_OK) == 0 ? NULL : file_problem(arena, "write the report in", folder);
}

static bool is_absent(const char *path)
{
    struct stat status;
    return lstat(path, &status) != 0 && errno == ENOENT;
}

static const char *perform(ScratchShop *shop, Script *script, Play *play, Books *books)
{
    Scene scene = { .port = shop->port };
    if (!shop->allows_sign_up)
        script->sign_ups = 0;
    printf("A scratch shop is at http://127.0.0.1:%d, in %s\n", shop->port, shop->folder);
    const char *problem = books_prepare(shop->arena, script, &scene);
    if (problem || stop_requested())
        return problem;

    printf("The sale opens in %" PRId64 " s, and closes %" PRId64 " s later.\n",
           script->opens_us / SECOND_US, (script->closes_us - script->opens_us) / SECOND_US);
    problem = play_day(play, shop->arena, script, &scene);
    return problem || stop_requested() ? problem : books_audit(shop->arena, &scene, books);
}

/* A closed terminal, too, must leave nothing behind. */
static void catch_signals(void)
{
    struct sigaction stop;
    stop_on_signals();
    sigaction(SIGTERM, NULL, &stop);
    sigaction(SIGHUP, &stop, NULL);
}

static int rehearse(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    Script script;
    const char *report_path, *problem = read_script(invocation, &script);
    if (problem)
        return command_refuse(EXIT_USAGE, "%s", problem);
    if ((problem = find_report(invocation, &report_path)))
        return command_finish(problem);
    const bool has_settings = command_option(invocation, "dir") || !is_absent(invocation->dir);
    if (has_settings && chdir(invocation->dir) != 0)
        return command_finish(file_problem(arena, "enter", invocation->dir));

    setlinebuf(stdout);
    if (!has_settings)
        printf("There is no %s here, so this plays the default settings. --dir names your shop.\n",
               invocation->dir);
    catch_signals();
    ScratchShop shop;
    Play play;
    Books books;
    problem = scratch_open(&shop, arena, has_settings);
    if (!problem && !stop_requested())
        problem = perform(&shop, &script, &play, &books);
    scratch_close(&shop);
    if (problem || stop_requested())
        return command_finish(problem ? problem : "the rehearsal was interrupted");

    const Findings findings = findings_make(arena, &script, &shop, &play, &books);
    findings_print(&findings);
    problem =
        file_write(arena, report_path, report_make(arena, &script, &shop, &play, &findings), 0644);
    if (problem)
        return command_finish(problem);
    printf("\nThe report is in %s\n", report_path);
    return findings.grade == GRADE_BROKEN ? EXIT_FAILED : EXIT_DONE;
}

const Command rehearse_command = {
    .name = "rehearse",
    .summary = "Play a sale against a scratch shop with your settings, and say how it fared.",
    .options = {
        { "buyers", "N", "People who want a unit (default 10000)." },
        { "stock", "N", "Units on sale, one for each buyer (default a hundredth of the buyers)." },
        { "mode", "MODE", "rush (default) or draw." },
        { "bots", "N", "Scripts that each try 20 times a second (default 1 for 500 buyers)." },
        { "latecomers", "N", "Buyers who load the page just before the opening (default a tenth)." },
        { "sign-ups", "N", "Latecomers who must still sign up (default a thousandth of the buyers)." },
        { "seconds", "N", "The length of the day, from the countdown to the close (default 45)." },
        { "seed", "N", "Decides who comes when, and who pays (default 1)." },
        { "report", "FILE", "Where to write the report (default " DEFAULT_REPORT ")." },
    },
    .run = rehearse,
};
