#include "shop.h"

#include "base/file.h"
#include "data.h"
#include "postgres.h"
#include "scenario.h"

#include <signal.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

enum { READY_WAIT_MS = 60000, LOG_TAIL_SIZE = 3000, LOG_SIZE_MAX = 64 << 20 };

static const char *const roles[] = { "redis", "worker", "rush", "shop", "auth", "nginx" };

const char *shop_path(const Shop *shop, const char *name)
{
    return text("%s/%s", shop->dir, name);
}

static Str content_or_nothing(const char *path)
{
    Str content;
    return file_read(scenario_arena(), path, LOG_SIZE_MAX, &content) ? STR("") : content;
}

const char *shop_log(const Shop *shop, const char *role)
{
    return content_or_nothing(shop_path(shop, text("log/%s.log", role))).ptr;
}

static void show_tail(const char *title, Str log)
{
    if (log.len)
        fprintf(stderr, "---- %s::%s, %s ----\n%s\n", criterion_current_suite->name,
                criterion_current_test->name, title,
                log.ptr + log.len - MIN(log.len, LOG_TAIL_SIZE));
}

static void show_logs_after_failure(void *subject)
{
    const Shop *shop = subject;
    if (scenario_passed() || !shop->supervisor)
        return;
    show_tail("supervisor", content_or_nothing(shop->supervisor->err_path));
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        show_tail(roles[i], str_of(shop_log(shop, roles[i])));
}

static void stop_at_end(void *shop)
{
    shop_stop(shop);
}

Shop *shop_new(ShopOptions options)
{
    Shop *shop = ARENA_NEW(scenario_arena(), Shop, 1);
    shop->options = options;
    shop->port = scenario_port();
    shop->dir = text("%s/shop-%d", scenario_folder(), shop->port);
    shop->url = text("http://127.0.0.1:%d", shop->port);
    if (postgres_url() && !options.needs_sqlite)
        postgres_adopt(shop);
    scenario_defer(show_logs_after_failure, shop);
    scenario_check_at_end(stop_at_end, shop);
    return shop;
}

static Program *launch(const Shop *shop, const char *input, const char *const *words)
{
    const char *bin = shop->options.bin;
    words = program_arguments(ARGUMENTS(bin ? text("%s/seckill", bin) : program_path("seckill")),
                              words);
    return program_start(
        (Launch){ .arguments = program_arguments(words, ARGUMENTS("--dir", shop->dir)),
                  .input = input,
                  .user = shop->options.user });
}

Outcome shop_command_from(Shop *shop, const char *input, const char *const *words)
{
    return program_wait(launch(shop, input, words));
}

static Program *launch_supervisor(const Shop *shop)
{
    const ShopOptions *options = &shop->options;
    Buffer words = { .arena = scenario_arena() };
    program_add_words(&words,
                      ARGUMENTS("run", "--port", text("%d", shop->port), "--set", "pools.shop=2",
                                "--set", "nginx.requests_per_second=1000000"));
    if (options->rules) {
        const char *path = scenario_file(text("rules-%d.json", shop->port), options->rules);
        program_add_words(&words, ARGUMENTS("--set", text("limits.rules=%s", path)));
    }
    for (size_t i = 0; i < SHOP_SETTINGS_MAX && options->settings[i]; i++)
        program_add_words(&words, ARGUMENTS("--set", options->settings[i]));
    if (options->demo)
        program_add_words(&words, ARGUMENTS("--demo"));
    *BUFFER_PUSH(&words, const char *) = NULL;
    return launch(shop, NULL, BUFFER_ITEMS(&words, const char *));
}

static bool is_ready_or_ended(Program *supervisor)
{
    return program_has_ended(supervisor) || strstr(file_text(supervisor->out_path), "ready: ");
}

void shop_run(Shop *shop)
{
    shop->supervisor = launch_supervisor(shop);
    WAIT_WITHIN(READY_WAIT_MS, is_ready_or_ended(shop->supervisor));
    cr_assert_not(shop->supervisor->ended, "%s", file_text(shop->supervisor->err_path));
}

Outcome shop_run_refused(Shop *shop)
{
    Program *supervisor = launch_supervisor(shop);
    WAIT_WITHIN(READY_WAIT_MS, is_ready_or_ended(supervisor));
    cr_assert(supervisor->ended, "the shop started, and should not have");
    return program_wait(supervisor);
}

Shop *shop_start(ShopOptions options)
{
    Shop *shop = shop_new(options);
    shop_run(shop);
    return shop;
}

/* Scenarios end processes with SIGKILL alone, so any other end is the process's own fault. */
static void assert_only_killed(const Shop *shop, const char *supervisor_log)
{
    for (Str rest = str_of(supervisor_log); rest.len;) {
        const Str cut = str_cut(&rest, '\n');
        const char *line = arena_copy(scenario_arena(), cut.ptr, cut.len);
        cr_assert(!strstr(line, "level=error") || strstr(line, "killed by signal 9;") ||
                      (shop->options.may_fail && strstr(line, "exited with status 1;")),
                  "%s", line);
    }
}

void shop_stop(Shop *shop)
{
    if (!shop->supervisor)
        return;
    const bool was_killed =
        program_has_ended(shop->supervisor) && shop->supervisor->status == 128 + SIGKILL;
    const Outcome outcome = program_stop(shop->supervisor);
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        program_assert_sound(shop_log(shop, roles[i]));
    assert_only_killed(shop, outcome.err);
    cr_assert(was_killed || outcome.status == 0, "seckill run ended with %d", outcome.status);
}

Pids shop_pids(Shop *shop, const char *role)
{
    Pids pids = { 0 };
    for (Str lines = str_of(file_text(shop_path(shop, "run/processes"))); lines.len;) {
        const Str name = str_cut(&lines, ' ');
        int64_t pid = 0;
        cr_assert(str_to_int(str_cut(&lines, '\n'), &pid) && pids.count < ROLE_PROCESSES_MAX);
        if (!role || str_is(name, role))
            pids.items[pids.count++] = (pid_t)pid;
    }
    return pids;
}

void shop_signal(Shop *shop, const char *role, int signal_number)
{
    Pids pids;
    WAIT_UNTIL((pids = shop_pids(shop, role)).count > 0);
    for (size_t i = 0; i < pids.count; i++)
        kill(pids.items[i], signal_number);
}

void shop_kill_all(Shop *shop)
{
    /* Frozen first, so that it restarts nothing. */
    kill(shop->supervisor->pid, SIGSTOP);
    shop_signal(shop, NULL, SIGKILL);
    kill(shop->supervisor->pid, SIGKILL);
    assert_only_killed(shop, program_wait(shop->supervisor).err);
}

static bool has_replaced(Shop *shop, const char *role, const Pids *before)
{
    const Pids now = shop_pids(shop, role);
    return now.count >= before->count && now.items[0] != before->items[0];
}

void shop_kill(Shop *shop, const char *role)
{
    Pids before;
    WAIT_UNTIL((before = shop_pids(shop, role)).count > 0);
    kill(before.items[0], SIGKILL);
    WAIT_UNTIL(has_replaced(shop, role, &before));
}

static bool is_frozen(pid_t pid)
{
    return strstr(file_text(text("/proc/%d/stat", (int)pid)), ") T ") != NULL;
}

/* Writers take turns, so the worker is not writing while we are. */
void shop_pause_worker(Shop *shop)
{
    Db *db = shop_store(shop)->db;
    cr_assert(db_begin(db));
    shop_signal(shop, "worker", SIGSTOP);
    const Pids workers = shop_pids(shop, "worker");
    for (size_t i = 0; i < workers.count; i++)
        WAIT_UNTIL(is_frozen(workers.items[i]));
    ASSERT_DONE(db_end(db, OK));
}

void shop_resume_worker(Shop *shop)
{
    shop_signal(shop, "worker", SIGCONT);
}

static void leave_order(const Shop *shop, const char *order, const char *name)
{
    const char *path = shop_path(shop, text("run/%s-%s", order, name));
    file_put(path, STR(""));
}

void shop_crash_at(Shop *shop, const char *point)
{
    leave_order(shop, "crash-at", point);
}

void shop_freeze_at(Shop *shop, const char *point)
{
    leave_order(shop, "freeze-at", point);
}

void shop_break(Shop *shop, const char *guard)
{
    leave_order(shop, "break", guard);
}

static pid_t find_frozen(Pids pids)
{
    for (size_t i = 0; i < pids.count; i++) {
        if (is_frozen(pids.items[i]))
            return pids.items[i];
    }
    return 0;
}

pid_t shop_frozen_worker(Shop *shop)
{
    pid_t frozen;
    WAIT_UNTIL((frozen = find_frozen(shop_pids(shop, "worker"))));
    return frozen;
}

bool shop_has_crashed_at(Shop *shop, const char *point)
{
    return access(shop_path(shop, text("run/crash-at-%s", point)), F_OK) != 0;
}
