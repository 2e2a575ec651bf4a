/* Markdown from merchants and admins, as HTML that any page may show. */
#pragma once

#include "base/fields.h"

/*
 * Raw HTML is shown as text. A link is kept only to the web, mail or a phone, and an image only
 * if it is one of the shop's pictures. `text` has passed markdown_problem.
 */
const char *markdown_to_html(Arena *arena, const char *text);

/* NULL, or why the text would cost too much to show, in words that follow a field's name. */
const char *markdown_problem(const char *text);

/* Reads and checks a member. NULL if it is not mentioned; "" if it is blank or null. */
const char *markdown_field(Fields fields, const char *key);
