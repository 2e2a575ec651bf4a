/* The kernel's limits, the clock and the disk. */
#include "doctor/doctor.h"

#include "base/clock.h"
#include "base/compare.h"
#include "base/file.h"
#include "run/nginx.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/timex.h>
#include <unistd.h>

enum {
    FILES_TOO_FEW = 1024,
    BACKLOG_FOR_A_CROWD = 16384,
    DISK_LOW_MB = 2000,
    DISK_FULL_MB = 100,
    SYNC_TRIALS = 9,
    SYNC_SLOW_MS = 20,
    SYNC_HOPELESS_MS = 500, /* A buy waits for up to two, and gives up within 2 s. */
};

static void check_open_files(Doctor *doctor)
{
    struct rlimit files;
    if (prlimit(doctor->supervisor, RLIMIT_NOFILE, NULL, &files) != 0)
        INVARIANT(getrlimit(RLIMIT_NOFILE, &files) == 0);
    const NginxWorkers workers = nginx_workers(files.rlim_max);
    doctor_report(doctor, grade_of(workers.lacks_files, files.rlim_max <= FILES_TOO_FEW),
                  "start the shop under `ulimit -n 131072`, or LimitNOFILE=131072 in its unit",
                  "open files: %ju for a process, so up to %d connections",
                  (uintmax_t)files.rlim_max, workers.count * workers.connections_each);
}

/* -1 where the kernel does not show it. */
static int64_t kernel_value(Arena *arena, const char *name)
{
    char *path = arena_printf(arena, "/proc/sys/%s", name);
    for (char *dot; (dot = strchr(path, '.'));)
        *dot = '/';
    Str content;
    int64_t value = -1;
    if (!file_read(arena, path, 64, &content))
        str_to_int(str_cut(&content, '\n'), &value);
    return value;
}

static void check_kernel_value(Doctor *doctor, const char *name, int64_t min, int64_t max,
                               const char *danger)
{
    Arena *arena = doctor->store->arena;
    const int64_t value = kernel_value(arena, name);
    const bool is_wrong = value < min || value > max;
    const char *mend =
        arena_printf(arena, "sysctl -w %s=%" PRId64 ", and the same in /etc/sysctl.d", name, min);
    if (value < 0)
        doctor_report(doctor, GRADE_WARNING, mend, "%s: cannot be read here", name);
    else
        doctor_report(doctor, grade_of(is_wrong, false), mend, "%s: %" PRId64 "%s", name, value,
                      is_wrong ? danger : "");
}

static void check_clock(Doctor *doctor)
{
    const int state = adjtimex(&(struct timex){ 0 });
    const bool is_kept = state >= 0 && state != TIME_ERROR;
    doctor_report(doctor, grade_of(!is_kept, false),
                  "run `timedatectl set-ntp true`, or install chrony", "clock: %s",
                  is_kept ? "synchronised"
                          : "not known to be synchronised, so a sale may open early or late");
}

static void check_disk_space(Doctor *doctor)
{
    struct statvfs disk = { 0 };
    statvfs(".", &disk);
    const uintmax_t free_mb = (uintmax_t)disk.f_bavail * disk.f_frsize / 1000000;
    doctor_report(doctor, grade_of(free_mb < DISK_LOW_MB, free_mb < DISK_FULL_MB),
                  "make room: the records of a million orders take over 300 MB",
                  "disk: %ju MB free", free_mb);
}

/* Appends and syncs, as Redis does for each batch of buys. */
static bool time_syncs(int file, int64_t times_ms[SYNC_TRIALS])
{
    static const char block[4096];
    for (int i = 0; i < SYNC_TRIALS; i++) {
        const int64_t began_ms = clock_steady_ms();
        if (write(file, block, sizeof block) < 0 || fdatasync(file) != 0)
            return false;
        times_ms[i] = clock_steady_ms() - began_ms;
    }
    qsort(times_ms, SYNC_TRIALS, sizeof *times_ms, compare_int64);
    return true;
}

static void check_sync_time(Doctor *doctor)
{
    char path[] = "doctor.XXXXXX";
    int64_t times_ms[SYNC_TRIALS];
    const int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0 && unlink(path) == 0 && time_syncs(file, times_ms)) {
        const int64_t median_ms = times_ms[SYNC_TRIALS / 2];
        doctor_report(doctor, grade_of(median_ms > SYNC_SLOW_MS, median_ms > SYNC_HOPELESS_MS),
                      "put the shop's folder on a local SSD: every buy waits for an fsync",
                      "fsync: %" PRId64 " ms", median_ms);
    } else {
        doctor_report(doctor, GRADE_PROBLEM, "make room, and check the folder's owner", "disk: %s",
                      file_problem(doctor->store->arena, "write in", "the shop's folder"));
    }
    if (file >= 0)
        close(file);
}

void doctor_check_machine(Doctor *doctor)
{
    static const char drops[] = ", so part of a crowd that connects at once must try again";
    check_open_files(doctor);
    check_kernel_value(doctor, "net.core.somaxconn", BACKLOG_FOR_A_CROWD, INT64_MAX, drops);
    check_kernel_value(doctor, "net.ipv4.tcp_max_syn_backlog", BACKLOG_FOR_A_CROWD, INT64_MAX,
                       drops);
    if (!*doctor->store->settings.redis_url)
        check_kernel_value(doctor, "vm.overcommit_memory", 1, 1,
                           ", so a large Redis may be unable to compact its file");
    check_clock(doctor);
    check_disk_space(doctor);
    check_sync_time(doctor);
}
