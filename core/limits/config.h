/*
 * JSON as .NET reads its configuration: comments, trailing commas, keys in any letter case, and
 * values with or without quotes. The first problem sticks and later reads give harmless values,
 * so a caller reads everything and checks once. Null counts as absent.
 */
#pragma once

#include "base/buffer.h"

typedef struct {
    Arena *arena;
    struct json_object *root;
    const char *problem;
} Config;

typedef struct {
    Config *config;
    struct json_object *value; /* NULL where absent. */
    const char *path;          /* How problems name it: "IpRateLimiting.GeneralRules[2]". */
} Node;

/* Returns the root. Texts that were read live in `arena`, also after the close. */
Node config_open(Config *config, Arena *arena, Str content);
void config_close(Config *config);

/* Records a problem, which follows the node's path. */
void config_refuse(Node node, const char *format, ...) PRINTF_LIKE(2);

Node config_member(Node object, const char *key);

/* The first key that is not among `known`, which ends with NULL; or NULL. */
const char *config_unknown_key(Node object, const char *const *known);

size_t config_count(Node array);
Node config_item(Node array, size_t index);

const char *config_text(Node node, const char *absent);

/* The same without the spaces around it. `absent` is not NULL. */
const char *config_word(Node node, const char *absent);

bool config_flag(Node node);
double config_number(Node node, double absent);
