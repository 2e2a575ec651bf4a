#pragma once

/* Checks our own logic, in release builds too. Bad input or a dead server is an Error instead. */
#define INVARIANT(condition) \
    ((condition) ? (void)0 : invariant_fail(#condition, __FILE__, __LINE__))

#define MUST_CHECK __attribute__((warn_unused_result))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

_Noreturn void invariant_fail(const char *condition, const char *file, int line);
