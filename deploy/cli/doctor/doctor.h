/* The doctor's checks. Each prints what it has found, and how to mend what is wrong. */
#pragma once

#include "store/store.h"

/* Only a problem would spoil a sale. */
typedef enum { GRADE_OK, GRADE_WARNING, GRADE_PROBLEM, GRADE_COUNT } Grade;

typedef struct {
    Store *store;
    int supervisor; /* Its process id; 0 for a stopped shop. */
    int counts[GRADE_COUNT];
} Doctor;

static inline Grade grade_of(bool is_worrying, bool is_fatal)
{
    return is_fatal ? GRADE_PROBLEM : is_worrying ? GRADE_WARNING : GRADE_OK;
}

/* `mend` is shown unless the grade is ok. */
void doctor_report(Doctor *doctor, Grade grade, const char *mend, const char *finding, ...)
    PRINTF_LIKE(4);

void doctor_check_machine(Doctor *doctor);
void doctor_check_settings(Doctor *doctor);
void doctor_check_redis(Doctor *doctor);
void doctor_check_records(Doctor *doctor);
