/*
 * Finds rules that can never apply. Whether a pattern can match a route is decided by trying it,
 * with the ids that the pattern itself names and with an id of every length.
 */
#include "limits/rules.h"

#include <ctype.h>

enum { REMARKS_MAX = 20, ID_LENGTH_MAX = 32 };

typedef struct {
    Arena *arena;
    const Endpoint *endpoints;
    size_t endpoint_count;
    Buffer remarks;
} Review;

static Target target_with_id(const Endpoint *endpoint, Str id)
{
    char path[TARGET_SIZE_MAX], *end = path;
    for (Str rest = str_of(endpoint->path + 1); rest.len;) {
        Str segment = str_cut(&rest, '/');
        if (str_starts_with(segment, STR(":")))
            segment = id;
        INVARIANT(end + segment.len + 2 <= path + sizeof path);
        *end++ = '/';
        end = mempcpy(end, segment.ptr, segment.len);
    }
    *end = '\0';
    Target target;
    target_set(&target, endpoint->verb, path);
    return target;
}

static bool matches_with_id(const Review *review, const Pattern *pattern, Str id)
{
    for (size_t i = 0; i < review->endpoint_count; i++) {
        const Target target = target_with_id(&review->endpoints[i], id);
        if (pattern_matches(pattern, &target))
            return true;
    }
    return false;
}

/* A word of the pattern can be an id if it has a digit. A glob's wildcards count as one. */
static bool matches_with_own_ids(const Review *review, const Pattern *pattern)
{
    char id[ID_LENGTH_MAX];
    size_t len = 0;
    bool has_digit = false;
    for (size_t i = 0; i <= strlen(pattern->text); i++) {
        const int found = tolower((unsigned char)pattern->text[i]);
        const bool is_wildcard = !pattern->regex && (found == '*' || found == '?');
        if (len < sizeof id && (isalnum(found) || is_wildcard)) {
            id[len++] = (char)(is_wildcard ? '1' : found);
            has_digit |= isdigit(found) != 0;
            continue;
        }
        if (has_digit && matches_with_id(review, pattern, (Str){ id, len }))
            return true;
        len = 0;
        has_digit = false;
    }
    return false;
}

static bool can_match(const Review *review, const Pattern *pattern)
{
    if (matches_with_own_ids(review, pattern))
        return true;
    char ones[ID_LENGTH_MAX];
    memset(ones, '1', sizeof ones);
    for (size_t len = 1; len <= sizeof ones; len++) {
        if (matches_with_id(review, pattern, (Str){ ones, len }))
            return true;
    }
    return false;
}

static bool has_room(const Review *review)
{
    return BUFFER_COUNT(&review->remarks, const char *) < REMARKS_MAX;
}

static void remark(Review *review, const char *place, const Pattern *pattern, const char *reason)
{
    *BUFFER_PUSH(&review->remarks, const char *) =
        arena_printf(review->arena, "%s (%s) %s", place, pattern->text, reason);
}

static void review_pattern(Review *review, const char *place, const Pattern *pattern)
{
    if (has_room(review) && !can_match(review, pattern))
        remark(review, place, pattern, "can match no route that is counted");
}

const char *const *limits_review(const Limits *limits, Arena *arena, const Endpoint *endpoints,
                                 size_t count)
{
    Review review = { arena, endpoints, count, { .arena = arena } };
    for (size_t i = 0; i < BUFFER_COUNT(&limits->rules, Rule *) && has_room(&review); i++) {
        const Rule *rule = BUFFER_ITEMS(&limits->rules, Rule *)[i];
        if (rule->limiter->by_endpoint)
            review_pattern(&review, rule->place, &rule->endpoint);
        else if (!str_equal(rule->endpoint.glob, STR("*")))
            remark(&review, rule->place, &rule->endpoint,
                   "can match no route while EnableEndpointRateLimiting is false");
    }
    for (size_t kind = 0; kind < LIMITER_COUNT; kind++) {
        const Buffer *patterns = &limits->limiters[kind].free_endpoints;
        for (size_t i = 0; i < BUFFER_COUNT(patterns, Pattern); i++)
            review_pattern(&review, "EndpointWhitelist", &BUFFER_ITEMS(patterns, Pattern)[i]);
    }
    for (size_t i = 0; i < BUFFER_COUNT(&limits->remarks, const char *) && has_room(&review); i++)
        *BUFFER_PUSH(&review.remarks, const char *) =
            BUFFER_ITEMS(&limits->remarks, const char *)[i];
    *BUFFER_PUSH(&review.remarks, const char *) = NULL;
    return BUFFER_ITEMS(&review.remarks, const char *);
}
