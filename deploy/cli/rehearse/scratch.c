#include "rehearse/scratch.h"

#include "backup/settings_edit.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/settings.h"
#include "base/stop.h"
#include "rehearse/script.h"
#include "run/logs.h"

#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <unistd.h>

#define RULES_FILE "limits.json"

enum {
    RULES_SIZE_MAX = 16 * 1024 * 1024,
    START_MS_MAX = 60000,
    STOP_MS_MAX = 20000,
    RETRY_MS = 20
};

/* None of these can lead outside the scratch folder. All other settings are dropped. */
static const char *const safe_settings[] = {
    "nginx.requests_per_second",
    "pools.rush",
    "pools.shop",
    "pools.auth",
    "limits.rules",
    "queue.backlog_max",
    "worker.orders_per_second",
    "shop.currency",
    "shop.sign_up",
};

static bool is_safe(const SettingRow *row)
{
    for (size_t i = 0; i < COUNT_OF(safe_settings); i++) {
        if (settings_find(str_of(safe_settings[i])) == row)
            return true;
    }
    return false;
}

static const char *write_settings(ScratchShop *shop, const Settings *operators, Str rules)
{
    shop->allows_sign_up = operators->shop_sign_up;
    Buffer lines = { .arena = shop->arena };
    buffer_printf(&lines, "nginx.address = 127.0.0.1\nnginx.port = %d\n", shop->port);
    for (const SettingRow *row = setting_rows; row < setting_rows + setting_row_count; row++) {
        const char *value = setting_text(shop->arena, operators, row);
        if (strcmp(value, row->default_value) == 0)
            continue;
        Buffer *list = is_safe(row) ? &shop->kept : &shop->dropped;
        buffer_printf(list, "%s%s.%s", list->len ? ", " : "", row->section, row->key);
        if (list == &shop->dropped)
            continue;
        buffer_printf(list, " = %s", value);
        buffer_printf(&lines, "%s.%s = %s\n", row->section, row->key,
                      row->offset == offsetof(Settings, limits_rules) ? RULES_FILE : value);
    }
    const char *problem = file_write(shop->arena, RULES_FILE, rules, 0600);
    return problem ? problem : file_write(shop->arena, SETTINGS_FILE, buffer_str(&lines), 0600);
}

static const char *find_port(ScratchShop *shop)
{
    struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
    const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return file_problem(shop->arena, "open", "a socket");
    const bool found =
        bind(probe, (struct sockaddr *)&address, sizeof address) == 0 &&
        getsockname(probe, (struct sockaddr *)&address, &(socklen_t){ sizeof address }) == 0;
    const char *problem = found ? NULL : file_problem(shop->arena, "find", "a free port");
    close(probe);
    shop->port = ntohs(address.sin_port);
    return problem;
}

/* Not /tmp, which is often memory, where an fsync costs nothing. */
static const char *enter_new_folder(ScratchShop *shop)
{
    const char *given = getenv("TMPDIR");
    const char *parent = given && *given == '/' ? given : "/var/tmp";
    struct stat before, after;
    shop->folder = mkdtemp(arena_printf(shop->arena, "%s/seckill-rehearsal-XXXXXX", parent));
    if (!shop->folder || stat(".", &before) != 0 || chdir(shop->folder) != 0 ||
        stat(".", &after) != 0)
        return file_problem(shop->arena, "make a folder in", parent);
    shop->is_on_another_disk = before.st_dev != after.st_dev;
    return NULL;
}

static bool has_ended(ScratchShop *shop)
{
    if (shop->supervisor.pid && waitpid(shop->supervisor.pid, NULL, WNOHANG) != 0)
        process_forget(&shop->supervisor);
    return !shop->supervisor.pid;
}

static const char *start(ScratchShop *shop)
{
    shop->supervisor = (Process){
        .role = "run",
        .arguments = { "/proc/self/exe", "run", "--dir", shop->folder },
    };
    const char *problem = process_start(&shop->supervisor, shop->arena);
    const int64_t deadline_ms = clock_steady_ms() + START_MS_MAX;
    while (!problem && !stop_requested()) {
        const bool has_failed = has_ended(shop) || clock_steady_ms() > deadline_ms;
        const char *said = logs_last_line(shop->arena, shop->supervisor.role);
        if (has_failed)
            return arena_printf(shop->arena, "the scratch shop did not start: %s", said);
        if (str_starts_with(str_of(said), STR("ready: ")))
            break;
        clock_sleep_ms(RETRY_MS);
    }
    return problem;
}

const char *scratch_open(ScratchShop *shop, Arena *arena, bool has_settings)
{
    *shop = (ScratchShop){ .arena = arena, .kept = { arena }, .dropped = { arena } };
    Settings operators;
    Str rules = STR("");
    const char *problem = has_settings ? settings_load(&operators, arena) : NULL;
    if (!problem && has_settings && *operators.limits_rules)
        problem = file_read(arena, operators.limits_rules, RULES_SIZE_MAX, &rules);
    if (!problem)
        problem = enter_new_folder(shop);
    if (!problem && !has_settings)
        problem = settings_read(&operators, arena); /* In the empty folder: the defaults. */
    if (!problem)
        problem = find_port(shop);
    if (!problem)
        problem = write_settings(shop, &operators, rules);
    return problem ? problem : start(shop);
}

void scratch_close(ScratchShop *shop)
{
    const int64_t deadline_ms = clock_steady_ms() + STOP_MS_MAX;
    if (!has_ended(shop))
        kill(shop->supervisor.pid, SIGTERM);
    while (!has_ended(shop)) {
        if (clock_steady_ms() > deadline_ms)
            kill(shop->supervisor.pid, SIGKILL);
        clock_sleep_ms(RETRY_MS);
    }
    struct tms used;
    times(&used);
    shop->cpu_us = (used.tms_cutime + used.tms_cstime) * SECOND_US / sysconf(_SC_CLK_TCK);

    if (shop->folder && !file_remove_tree(shop->folder))
        fprintf(stderr, "warning: %s\n", file_problem(shop->arena, "remove", shop->folder));
}
