#include "media/markdown.h"

#include "base/buffer.h"

#include <cmark.h>
#include <stdlib.h>
#include <strings.h>

enum { TEXT_LENGTH_MAX = 50000, DEPTH_MAX = 64 };

static cmark_node *parse(const char *text)
{
    const Str bytes = str_of(text);
    return cmark_parse_document(bytes.ptr, bytes.len, CMARK_OPT_DEFAULT);
}

static bool is_safe_link(const char *url)
{
    static const char *const schemes[] = { "https:", "http:", "mailto:", "tel:" };
    for (size_t i = 0; i < sizeof schemes / sizeof *schemes; i++)
        if (strncasecmp(url, schemes[i], strlen(schemes[i])) == 0)
            return true;
    return url[strcspn(url, ":/?#")] != ':'; /* No scheme at all. */
}

static bool is_own_picture(const char *url)
{
    const Str folder = STR("/pictures/");
    if (!str_starts_with(str_of(url), folder))
        return false;
    const char *name = url + folder.len;
    return strcmp(name + strspn(name, "0123456789abcdef"), ".webp") == 0;
}

static bool is_inside_link(cmark_node *node)
{
    while ((node = cmark_node_parent(node)))
        if (cmark_node_get_type(node) == CMARK_NODE_LINK)
            return true;
    return false;
}

/* The children move to `heir`. A custom node renders as nothing but its children. */
static void replace(cmark_node *node, cmark_node *heir)
{
    for (cmark_node *child; (child = cmark_node_first_child(node));)
        INVARIANT(cmark_node_append_child(heir, child));
    INVARIANT(cmark_node_replace(node, heir));
    cmark_node_free(node);
}

static void show_as_text(cmark_node *html)
{
    cmark_node *heir = cmark_node_new(CMARK_NODE_TEXT);
    cmark_node_set_literal(heir, cmark_node_get_literal(html));
    if (cmark_node_get_type(html) == CMARK_NODE_HTML_BLOCK) {
        cmark_node *text = heir;
        heir = cmark_node_new(CMARK_NODE_PARAGRAPH);
        cmark_node_append_child(heir, text);
    }
    replace(html, heir);
}

/* Loading an image would tell its host who is reading, so the reader gets a link to it. */
static void show_as_link(cmark_node *image)
{
    const char *url = cmark_node_get_url(image);
    if (!is_safe_link(url) || is_inside_link(image)) {
        replace(image, cmark_node_new(CMARK_NODE_CUSTOM_INLINE));
        return;
    }
    cmark_node *link = cmark_node_new(CMARK_NODE_LINK);
    cmark_node_set_url(link, url);
    if (!cmark_node_first_child(image)) {
        cmark_node *label = cmark_node_new(CMARK_NODE_TEXT);
        cmark_node_set_literal(label, url);
        cmark_node_append_child(link, label);
    }
    replace(image, link);
}

/* The walk allows a node to change only once it has been left. A leaf is only entered. */
static void disarm(cmark_node *node, bool is_left)
{
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE)
        show_as_text(node);
    else if (is_left && type == CMARK_NODE_IMAGE && !is_own_picture(cmark_node_get_url(node)))
        show_as_link(node);
    else if (is_left && type == CMARK_NODE_LINK && !is_safe_link(cmark_node_get_url(node)))
        replace(node, cmark_node_new(CMARK_NODE_CUSTOM_INLINE));
}

const char *markdown_to_html(Arena *arena, const char *text)
{
    cmark_node *document = parse(text);
    cmark_iter *walk = cmark_iter_new(document);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;)
        disarm(cmark_iter_get_node(walk), event == CMARK_EVENT_EXIT);
    cmark_iter_free(walk);

    char *html = cmark_render_html(document, CMARK_OPT_HARDBREAKS);
    const char *copy = arena_copy(arena, html, strlen(html));
    free(html);
    cmark_node_free(document);
    return copy;
}

/* Nesting is what makes HTML far longer than its Markdown. The parser bounds repeated links. */
const char *markdown_problem(const char *text)
{
    cmark_node *document = parse(text);
    cmark_iter *walk = cmark_iter_new(document);
    int depth = 0;
    for (cmark_event_type event;
         depth <= DEPTH_MAX && (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;)
        if (cmark_node_first_child(cmark_iter_get_node(walk)))
            depth += event == CMARK_EVENT_ENTER ? 1 : -1;
    cmark_iter_free(walk);
    cmark_node_free(document);
    return depth > DEPTH_MAX ? "has quotes, lists or emphasis nested too deeply" : NULL;
}

const char *markdown_field(Fields fields, const char *key)
{
    const char *text =
        str_of(fields_text(fields, key, TEXT_LENGTH_MAX, TEXT_OPTIONAL | TEXT_LINES)).ptr;
    const char *problem = markdown_problem(text);
    if (problem)
        fields_refuse(fields, key, problem);
    return fields_mentions(fields, key) ? text : NULL;
}
