#include "media/markdown.h"

#include "base/buffer.h"
#include "suite.h"

Suite(markdown);

static void assert_paragraph(const char *text, const char *expected)
{
    cr_assert_null(markdown_problem(text));
    cr_assert_str_eq(markdown_to_html(&arena, text), arena_printf(&arena, "<p>%s</p>\n", expected));
}

static const char *times(const char *piece, size_t count)
{
    Buffer text = { .arena = &arena };
    while (count--)
        buffer_add_text(&text, piece);
    return buffer_str(&text).ptr;
}

Test(markdown, formats_text_and_keeps_its_line_ends)
{
    assert_paragraph("**纯棉** `a<b`\n350 ml",
                     "<strong>纯棉</strong> <code>a&lt;b</code><br />\n350 ml");
    cr_assert_str_eq(markdown_to_html(&arena, "# Mug\n- red"),
                     "<h1>Mug</h1>\n<ul>\n<li>red</li>\n</ul>\n");
    cr_assert_str_empty(markdown_to_html(&arena, ""));
}

Test(markdown, raw_html_stays_text)
{
    assert_paragraph("<script>alert(1)</script>", "&lt;script&gt;alert(1)&lt;/script&gt;\n");
    assert_paragraph("size <XL> <img src=x onerror=y>",
                     "size &lt;XL&gt; &lt;img src=x onerror=y&gt;");
}

Test(markdown, a_link_leads_only_to_the_web_mail_or_a_phone)
{
    const char *const kept[] = { "https://example.com/a", "HTTP://example.com",
                                 "mailto:a@b.c",          "tel:+123",
                                 "/sale?id=1:2",          "#care" };
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        assert_paragraph(arena_printf(&arena, "[a](%s)", kept[i]),
                         arena_printf(&arena, "<a href=\"%s\">a</a>", kept[i]));

    const char *const risky[] = {
        "javascript:alert(1)",      "JaVaScRiPt:x", "java&#9;script:x", "javascript&colon;x",
        "data:image/png;base64,AA", "vbscript:x",   "file:///a",        "ms-word:x"
    };
    for (size_t i = 0; i < COUNT_OF(risky); i++)
        assert_paragraph(arena_printf(&arena, "[*a*](%s)", risky[i]), "<em>a</em>");
    assert_paragraph("<javascript:x>", "javascript:x");
    assert_paragraph("[a]\n\n[a]: javascript:x", "a");
}

Test(markdown, only_the_shops_own_pictures_are_loaded)
{
    assert_paragraph("![mug](/pictures/0a.webp)", "<img src=\"/pictures/0a.webp\" alt=\"mug\" />");
    const char *const others[] = { "https://example.com/a.png", "//example.com/a.png",
                                   "/pictures/../api/me", "/api/me" };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_paragraph(arena_printf(&arena, "![mug](%s)", others[i]),
                         arena_printf(&arena, "<a href=\"%s\">mug</a>", others[i]));
    assert_paragraph("![](//example.com)", "<a href=\"//example.com\">//example.com</a>");
    assert_paragraph("![mug](data:image/png;base64,AA)", "mug");
    assert_paragraph("[![mug](//example.com)](/sale)", "<a href=\"/sale\">mug</a>");
}

Test(markdown, no_text_swells_without_bound)
{
    cr_assert_null(markdown_problem(times("> - [a](https://example.com/a) *b*\n", 1400)));
    cr_assert(strstr(markdown_problem(times("> ", 20000)), "nested"));

    const char *links =
        arena_printf(&arena, "[a]: /%s\n\n%s", times("x", 30000), times("[a] ", 3000));
    cr_assert_lt(strlen(markdown_to_html(&arena, links)), 5 * strlen(links));
}
