/* What a verdict means in HTTP. */
#include "limits/period.h"
#include "limits/rules.h"

#include <math.h>

#define DEFAULT_DETAIL "too many requests: the limit is {0} per {1}"

const char *answer_fill(Arena *arena, const char *template, const char *const values[3])
{
    Buffer text = { .arena = arena };
    for (const char *at = template; *at; at++) {
        const bool is_brace = *at == '{' || *at == '}';
        if (!is_brace || at[1] == *at) {
            buffer_add(&text, (Str){ at, 1 });
            at += is_brace;
            continue;
        }
        /* A width or a format may follow the number, as in {0:N0}. It changes nothing here. */
        if (*at != '{' || at[1] < '0' || at[1] > '2' || !at[2] || !strchr("}:,", at[2]))
            return NULL;
        buffer_add_text(&text, values[at[1] - '0']);
        if (!(at = strchr(at, '}')))
            return NULL;
    }
    return buffer_str(&text).ptr;
}

static const char *format_number(Arena *arena, double number)
{
    return number == floor(number) ? str_from_int(arena, (int64_t)number).ptr
                                   : arena_printf(arena, "%.15g", number);
}

const char *limits_describe(Arena *arena, const Check *check)
{
    const Rule *rule = check->rule;
    return arena_printf(arena, "%s (%s, %s per %s)", rule->place, rule->endpoint.text,
                        format_number(arena, rule->limit), rule->period);
}

int64_t limits_wait_s(const Verdict *verdict)
{
    return (verdict->ends_at_ms - verdict->now_ms + SECOND_MS - 1) / SECOND_MS;
}

static int64_t seconds_to_wait(const Rule *rule, const Verdict *verdict)
{
    const int64_t left_s = limits_wait_s(verdict);
    if (rule->limit <= 0 || left_s > INT32_MAX)
        return INT32_MAX;
    return left_s > 1 ? left_s : 1;
}

Refusal limits_refusal(Arena *arena, const Check *checks, const Verdict *verdict)
{
    const Rule *rule = checks[verdict->check].rule;
    const QuotaResponse *response = &rule->response;
    const int64_t wait_s = seconds_to_wait(rule, verdict);
    const char *const values[] = { format_number(arena, rule->limit),
                                   period_format(arena, rule->period_ms),
                                   str_from_int(arena, wait_s).ptr };
    return (Refusal){
        .status = response->status,
        .content_type = response->content ? response->content_type : NULL,
        .text = answer_fill(arena, response->content ? response->content : DEFAULT_DETAIL, values),
        .retry_after_s = rule->limiter->hides_headers ? 0 : wait_s,
    };
}

/* .NET's round-trip form, which has seven digits after the point. */
static void add_instant(Buffer *headers, int64_t instant_ms)
{
    const int fraction_ms = (int)(instant_ms % SECOND_MS);
    const TimeText seconds = clock_format(instant_ms - fraction_ms);
    buffer_add(headers, (Str){ seconds.text, strlen(seconds.text) - strlen("Z") });
    const char fraction[] = { '.', (char)('0' + fraction_ms / 100),
                              (char)('0' + fraction_ms / 10 % 10), (char)('0' + fraction_ms % 10) };
    buffer_add(headers, (Str){ fraction, sizeof fraction });
    buffer_add(headers, STR("0000Z"));
}

void limits_add_headers(Buffer *headers, const Check *checks, const Verdict *verdict)
{
    const Rule *rule = checks[verdict->check].rule;
    if (rule->limiter->hides_headers || rule->limiter->hides_allowance)
        return;
    buffer_add(headers, STR("X-Rate-Limit-Limit: "));
    buffer_add_text(headers, rule->period);
    buffer_add(headers, STR("\r\nX-Rate-Limit-Remaining: "));
    buffer_add_text(headers, format_number(headers->arena, rule->limit - (double)verdict->count));
    buffer_add(headers, STR("\r\nX-Rate-Limit-Reset: "));
    add_instant(headers, verdict->ends_at_ms);
    buffer_add(headers, STR("\r\n"));
}
