#include "base/clock.h"
#include "base/emit.h"
#include "base/fields.h"
#include "base/text.h"
#include "suite.h"

Suite(base);

Test(base, a_rewind_gives_back_what_came_after_the_mark_and_keeps_the_rest)
{
    const char *kept = arena_printf(&arena, "%s", "kept");
    const ArenaMark mark = arena_mark(&arena);
    char *first = arena_alloc(&arena, 8);
    *first = 'x';
    arena_alloc(&arena, 1 << 20);
    arena_rewind(&arena, mark);

    cr_assert_eq(arena_alloc(&arena, 8), first);
    cr_assert_eq(*first, 0);
    cr_assert_str_eq(kept, "kept");
}

Test(base, integers_are_digits_only_and_do_not_overflow)
{
    int64_t value;
    cr_assert(str_to_int(STR("9223372036854775807"), &value) && value == INT64_MAX);
    const char *const refused[] = { "", "9223372036854775808", "-1", "+1", " 1", "1.0", "1e2" };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        cr_assert_not(str_to_int(str_of(refused[i]), &value), "%s", refused[i]);
    cr_assert_str_eq(str_from_int(&arena, INT64_MIN).ptr, "-9223372036854775808");
}

Test(base, percent_encoding_is_undone_and_stray_signs_stay)
{
    cr_assert_str_eq(str_url_decode(&arena, STR("a+%E9%9e%8B%21")).ptr, "a 鞋!");
    cr_assert_str_eq(str_url_decode(&arena, STR("100%+%zz%4")).ptr, "100% %zz%4");
}

Test(base, one_instant_has_many_spellings)
{
    const char *const spellings[] = { "2030-03-31T01:30:00.25Z", "2030-03-31t09:30:00.250999+08:00",
                                      "2030-03-30T21:00:00.25-04:30" };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        int64_t instant_ms;
        cr_assert(clock_parse(str_of(spellings[i]), &instant_ms), "%s", spellings[i]);
        cr_assert_str_eq(clock_format(instant_ms).text, "2030-03-31T01:30:00.250Z");
    }
}

Test(base, a_time_without_an_offset_or_that_does_not_exist_is_refused)
{
    const char *const refused[] = { "2030-03-31T01:30:00",   "2030-02-29T00:00:00Z",
                                    "2030-01-01T24:00:00Z",  "2030-01-01T00:00:00+8",
                                    "2030-01-01T00:00:00.Z", "1969-12-31T00:00:00Z" };
    int64_t instant_ms;
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        cr_assert_not(clock_parse(str_of(refused[i]), &instant_ms), "%s", refused[i]);
}

Test(base, case_width_and_composition_fold_away)
{
    cr_assert_str_eq(text_fold(&arena, "ＣＡＦＥ\u0301 Straße"),
                     text_fold(&arena, "caf\u00e9 STRASSE"));
    cr_assert_str_eq(text_trim(&arena, "\u3000 a b\n"), "a b");
    cr_assert_eq(text_length(STR("\xc0\x80")), -1);
    cr_assert_eq(text_length(STR("\xed\xa0\x80")), -1);
}

Test(base, emitted_text_reads_back_the_same)
{
    const char *hostile = "\"\\\n\x01</script>鞋";
    Buffer json = { .arena = &arena };
    emit_object(&json, NULL);
    emit_array(&json, "empty");
    emit_array_end(&json);
    emit_text(&json, "text", hostile);
    emit_object_end(&json);

    const Fields fields = fields_open(&arena, buffer_str(&json));
    cr_assert_str_eq(fields_text(fields, "text", 100, TEXT_VERBATIM), hostile);
    cr_assert_null(fields_problem(fields));
    fields_close(fields);
}

Test(base, the_first_field_at_fault_is_named)
{
    const char *const cases[][2] = {
        { "{\"n\":1.5}", "n must be a whole number from 1 to 9" },
        { "{\"n\":null}", "n is required" },
        { "{\"n\":1,\"m\":2}", "m is not a field that this request takes" },
        { "{\"n\":1,\"list\":[{\"a\":\"b\"},{\"a\":7}]}", "list[1].a must be a string" },
        { "{\"n\":1,\"n\\u0000\":2}", "the body holds a NUL character (\\u0000)" },
        { "[1]", "the body must be a JSON object" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Fields fields = fields_open(&arena, str_of(cases[i][0]));
        fields_int(fields, "n", 1, 9);
        const Fields list = fields_array(fields, "list", 2);
        for (size_t item = 0; item < fields_count(list); item++)
            fields_text(fields_item(list, item), "a", 9, 0);
        fields_refuse_unknown(fields);
        cr_assert_str_eq(fields_problem(fields), cases[i][1]);
        fields_close(fields);
    }
}

Test(base, the_memo_never_answers_for_another_body)
{
    FieldsMemo memo = { 0 };
    const char *const bodies[] = {
        "{\"n\":1}", "{\"n\":1}", "{\"n\":2}", "", "{\"n\":", "{\"n\":2}"
    };
    const int64_t values[] = { 1, 1, 2, 0, 0, 2 };
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        const Fields fields = fields_open_again(&arena, str_of(bodies[i]), &memo);
        cr_assert_eq(fields_int_or(fields, "n", 1, 9, 0), values[i], "%zu", i);
        fields_close(fields);
    }
    fields_forget(&memo);
}
