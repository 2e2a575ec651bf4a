#include "servers.h"

#include "program.h"
#include "scenario.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const char *servers_address(void)
{
    cr_assert_eq(chmod(scenario_folder(), 0711), 0);
    const int pid = (int)getpid(); /* It has 22 bits at most. */
    return text("127.%d.%d.%d", 64 + (pid >> 16), (pid >> 8) & 255, pid & 255);
}

/* Without the harness's assertions and deferrals, which have ended by now. */
static void stop(void *folder)
{
    const pid_t pid = fork();
    if (pid == 0) {
        execl(EXAMPLE_FOLDER "/data", "data", "stop", (const char *)folder, NULL);
        _exit(1);
    }
    waitpid(pid, NULL, 0);
}

const char *servers_start(void)
{
    const char *folder = text("%s/servers", scenario_folder());
    scenario_defer(stop, (void *)folder);
    const Outcome start = program_run(
        (Launch){ ARGUMENTS((EXAMPLE_FOLDER "/data"), "start", folder, servers_address()) });
    cr_assert_eq(start.status, 0, "%s", start.err);
    return file_text(text("%s/seckill.ini", folder));
}
