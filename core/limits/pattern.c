#include "limits/pattern.h"

#include <ctype.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* An expression that backtracks further than this on one target does not match it. */
enum { MATCH_STEPS_MAX = 100000, VERB_SIZE_MAX = 16 };

struct Regex {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *bounds;
};

void target_set(Target *target, const char *verb, const char *path)
{
    target->verb_len = strnlen(verb, VERB_SIZE_MAX);
    const size_t path_len = strnlen(path, TARGET_SIZE_MAX - VERB_SIZE_MAX - 1);
    char *end = mempcpy(target->text, verb, target->verb_len);
    *end++ = ':';
    memcpy(end, path, path_len);
    target->len = target->verb_len + 1 + path_len;
}

Pattern pattern_glob(Arena *arena, const char *text)
{
    const size_t len = strlen(text);
    char *glob = arena_alloc(arena, len + 1);
    size_t tail_start = 0;
    for (size_t i = 0; i < len; i++) {
        glob[i] = (char)tolower((unsigned char)text[i]);
        if (strchr("*?:", glob[i]))
            tail_start = i + 1;
    }
    return (Pattern){ .text = text,
                      .glob = { glob, len },
                      .tail = { glob + tail_start, len - tail_start },
                      .any_verb = STR("*") };
}

const char *pattern_open_regex(Pattern *pattern, Arena *arena, const char *text, Str any_verb)
{
    /* Files rely on .NET reading a leading `^*` as no anchor at all. PCRE2 would refuse it. */
    const char *body = text + (text[0] == '^');
    const bool floats = body[0] == '*';
    const bool ends = *body && body[strlen(body) - 1] == '$';
    const char *anchored =
        arena_printf(arena, "%s%s%s", floats ? "" : "^", body + floats, ends ? "" : "$");

    int error;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)anchored, PCRE2_ZERO_TERMINATED, PCRE2_CASELESS,
                                     &error, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[128];
        pcre2_get_error_message(error, message, sizeof message);
        return arena_printf(arena, "%s", (const char *)message);
    }
    Regex *regex = ARENA_NEW(arena, Regex, 1);
    *regex = (Regex){ code, pcre2_match_data_create(1, NULL), pcre2_match_context_create(NULL) };
    INVARIANT(regex->match && regex->bounds);
    pcre2_set_match_limit(regex->bounds, MATCH_STEPS_MAX);
    *pattern = (Pattern){ .text = text, .regex = regex, .any_verb = any_verb };
    return NULL;
}

void pattern_close(Pattern *pattern)
{
    if (!pattern->regex)
        return;
    pcre2_code_free(pattern->regex->code);
    pcre2_match_data_free(pattern->regex->match);
    pcre2_match_context_free(pattern->regex->bounds);
}

/* Only the latest star is ever widened, so the time is at most the product of the lengths. */
static bool glob_matches(Str glob, Str subject)
{
    size_t in_glob = 0, at = 0, after_star = 0, star_end = 0;
    while (at < subject.len) {
        const char wanted = glob.ptr[in_glob];
        if (wanted == '*') {
            after_star = ++in_glob;
            star_end = at;
        } else if (wanted == subject.ptr[at] || wanted == '?') {
            in_glob++;
            at++;
        } else if (after_star) {
            in_glob = after_star;
            at = ++star_end;
        } else {
            return false;
        }
    }
    while (glob.ptr[in_glob] == '*')
        in_glob++;
    return in_glob == glob.len;
}

static bool subject_matches(const Pattern *pattern, Str subject)
{
    const Regex *regex = pattern->regex;
    if (!regex)
        return glob_matches(pattern->glob, subject);
    return pcre2_match(regex->code, (PCRE2_SPTR)subject.ptr, subject.len, 0, 0, regex->match,
                       regex->bounds) >= 0;
}

bool pattern_matches(const Pattern *pattern, const Target *target)
{
    /* Most rules are for other routes, and their last characters show it. */
    const Str tail = pattern->tail;
    if (tail.len > target->len ||
        !str_equal(tail, (Str){ target->text + target->len - tail.len, tail.len }))
        return false;
    if (subject_matches(pattern, (Str){ target->text, target->len }))
        return true;

    char second[TARGET_SIZE_MAX];
    const size_t rest_len = target->len - target->verb_len;
    memcpy(mempcpy(second, pattern->any_verb.ptr, pattern->any_verb.len),
           target->text + target->verb_len, rest_len);
    return subject_matches(pattern, (Str){ second, pattern->any_verb.len + rest_len });
}
