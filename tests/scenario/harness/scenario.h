/* A scenario's frame: its memory, its waits and its end. */
#pragma once

#include "base/clock.h"
#include "base/str.h"

#include <criterion/criterion.h>

enum { SCENARIO_TIMEOUT_S = 180, WAIT_MS = 20000 };

#define Scenario(suite, name) LongScenario(suite, name, SCENARIO_TIMEOUT_S)

#define LongScenario(suite, name, timeout_s)                             \
    static void story_##suite##_##name(void);                            \
    Test(suite, name, .timeout = (timeout_s), .fini = scenario_clean_up) \
    {                                                                    \
        story_##suite##_##name();                                        \
        scenario_finish();                                               \
    }                                                                    \
    static void story_##suite##_##name(void)

/* Tries `condition` again and again, and fails the scenario if it does not hold in time. */
#define WAIT_WITHIN(duration_ms, condition)                                               \
    do {                                                                                  \
        const int64_t wait_began_ms = clock_steady_ms();                                  \
        for (int64_t tried_ms = wait_began_ms; !(condition);                              \
             tried_ms = scenario_pause(wait_began_ms))                                    \
            cr_assert(tried_ms - wait_began_ms < (duration_ms), "waited in vain for: %s", \
                      #condition);                                                        \
    } while (0)

#define WAIT_UNTIL(condition) WAIT_WITHIN(WAIT_MS, condition)

#define ASSERT_CONTAINS(whole, part) scenario_assert_contains(whole, part, __FILE__, __LINE__)

/* Memory that lasts until the scenario ends. */
Arena *scenario_arena(void);

/* A folder that is removed when the scenario ends. */
const char *scenario_folder(void);

/* Writes a file there, and returns its path. */
const char *scenario_file(const char *name, const char *content);

/* Removes a folder with all that is in it. */
void scenario_remove(void *path);

/* Calls `undo` when the scenario ends, passed or failed, the latest first. */
void scenario_defer(void (*undo)(void *subject), void *subject);

/* The same, for a check at the end of a story that got there. It runs before any `undo`. */
void scenario_check_at_end(void (*check)(void *subject), void *subject);

/* True after the story and its checks have all passed. */
bool scenario_passed(void);

/* A loopback port that nothing else will take, and on which SO_REUSEADDR lets a server listen. */
int scenario_port(void);

const char *text(const char *format, ...) PRINTF_LIKE(1);

/* Each ' becomes a ". */
const char *double_quoted(const char *single_quoted);

/* Like `text`, with the format double_quoted: json("{'quantity':%d}", 2). */
const char *json(const char *format, ...) PRINTF_LIKE(1);

/* `piece`, `count` times over. */
const char *repeated(const char *piece, size_t count);

/* The RFC 3339 time that is `offset_ms` from now. */
const char *time_in(int64_t offset_ms);

/* A file's content, which must be there. */
Str file_bytes(const char *path);
const char *file_text(const char *path);

/* Writes a file that only its owner may read. */
void file_put(const char *path, Str content);

/* For the macros. */
void scenario_finish(void);
void scenario_clean_up(void);
int64_t scenario_pause(int64_t began_ms);
void scenario_assert_contains(const char *whole, const char *part, const char *file, int line);
