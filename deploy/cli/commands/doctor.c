#include "doctor/doctor.h"
#include "command.h"
#include "run/folder.h"

#include <stdio.h>

void doctor_report(Doctor *doctor, Grade grade, const char *mend, const char *finding, ...)
{
    static const char *const words[GRADE_COUNT] = { "ok", "warning", "PROBLEM" };
    va_list arguments;
    va_start(arguments, finding);
    printf("%-9s%s\n", words[grade], arena_vprintf(doctor->store->arena, finding, arguments));
    va_end(arguments);
    if (grade != GRADE_OK)
        printf("%-9sto mend: %s\n", "", mend);
    doctor->counts[grade]++;
}

/* Settings or a database that cannot be opened hide only the checks that need them. */
static void examine(Doctor *doctor)
{
    Store *store = doctor->store;
    const Error unset = store_open(store, STORE_REDIS_ONLY);
    if (unset.code) {
        doctor_report(doctor, GRADE_PROBLEM, "correct that: the shop cannot start with it", "%s",
                      unset.detail);
        return;
    }
    doctor_check_machine(doctor);
    doctor_check_settings(doctor);
    doctor_check_redis(doctor);

    store_close(store);
    const Error error = store_open(store, STORE_EXISTING);
    if (error.code)
        doctor_report(doctor, GRADE_PROBLEM, "check database.url, and that its server runs", "%s",
                      error.detail);
    else
        doctor_check_records(doctor);
}

static int doctor(Invocation *invocation)
{
    const char *problem = command_enter(invocation);
    if (problem)
        return command_finish(problem);

    setlinebuf(stdout); /* Keeps the findings ahead of the verdict on standard error. */
    Store store;
    Doctor doctor = { &store, folder_holder() };
    examine(&doctor);
    store_close(&store);

    const int problems = doctor.counts[GRADE_PROBLEM], warnings = doctor.counts[GRADE_WARNING];
    if (problems)
        return command_refuse(EXIT_FAILED, "%d problem%s would spoil a sale", problems,
                              problems == 1 ? "" : "s");
    printf("no problem, %d warning%s\n", warnings, warnings == 1 ? "" : "s");
    return EXIT_DONE;
}

const Command doctor_command = {
    .name = "doctor",
    .summary = "Look for what would spoil a sale, and say how to mend it.",
    .run = doctor,
};
