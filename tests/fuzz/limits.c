/* Rules that load can be applied to any caller, and never break out of a header. The input is a
 * rule file and, after a NUL, a forwarding header's value. */
#include "limits/limits.h"

static void answer(Arena *arena, const Check *checks, size_t position)
{
    const Verdict verdict = { .check = position, .count = 1, .ends_at_ms = 2, .now_ms = 1 };
    const Refusal refusal = limits_refusal(arena, checks, &verdict);
    INVARIANT(checks[position].period_ms > 0 && checks[position].limit >= 0 && refusal.text);
    INVARIANT(!refusal.content_type || !strpbrk(refusal.content_type, "\r\n"));

    Buffer headers = { .arena = arena };
    limits_add_headers(&headers, checks, &verdict);
    size_t lines = 0;
    for (Str rest = buffer_str(&headers); rest.len; lines++)
        INVARIANT(str_starts_with(str_cut(&rest, '\n'), STR("X-Rate-Limit-")));
    INVARIANT(lines == 0 || lines == 3);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = { 0 };
    const Settings settings = { .limits_rules = "rules.json", .nginx_trusted_proxies = "::1" };
    Str rest = { (const char *)bytes, size };
    Limits *limits;
    if (!limits_parse(&limits, &arena, str_cut(&rest, '\0'), &settings, &(Key){ 0 })) {
        const char *value = arena_copy(&arena, rest.ptr, rest.len);
        char *params[] = { "PROXY_ADDR=::1", arena_printf(&arena, "HTTP_X_REAL_IP=%s", value),
                           arena_printf(&arena, "HTTP_X_CLIENTID=%s", value), NULL };
        const Caller caller = { 7, "10.0.0.1", "post", "/api/sales/10001/orders", params };
        Check checks[CHECKS_MAX];
        const size_t count = limits_select(limits, &caller, checks);
        for (size_t i = 0; i < count; i++)
            answer(&arena, checks, i);
        limits_review(limits, &arena, &(Endpoint){ "post", "/api/sales/:id/orders" }, 1);
        limits_close(limits);
    }
    arena_close(&arena);
    return 0;
}
