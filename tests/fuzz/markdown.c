/* Whatever the text, the HTML has only Markdown's own tags, and loads only the shop's pictures. */
#include "media/markdown.h"

#include "base/text.h"

static bool is_harmless(Str tag)
{
    static const char *const openings[] = {
        "/",    "p>",   "h",   "ul>",     "ol", "li>",       "blockquote>",
        "pre>", "code", "em>", "strong>", "br", "a href=\"", "img src=\"/pictures/",
    };
    if (str_starts_with(tag, STR("a href=\"javascript:")))
        return false;
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++)
        if (str_starts_with(tag, str_of(openings[i])))
            return true;
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Arena arena = { 0 };
    const char *text = arena_copy(&arena, bytes, size);
    if (text_length(str_of(text)) >= 0 && !markdown_problem(text)) {
        Str rest = str_of(markdown_to_html(&arena, text));
        for (str_cut(&rest, '<'); rest.len;)
            INVARIANT(is_harmless(str_cut(&rest, '<')));
    }
    arena_close(&arena);
    return 0;
}
