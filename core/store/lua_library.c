#include "store/lua_library.h"

#include "base/embedded.h"
#include "shop/claim.h"
#include "shop/sale.h"
#include "store/claims.h"
#include "store/effects.h"

#include <inttypes.h>

extern const EmbeddedFile lua_helper_files[], lua_function_files[];

static void add_names(Buffer *source, const char *declaration, const char *const *names, int count)
{
    buffer_printf(source, "%s = {", declaration);
    for (int i = 0; i < count; i++)
        buffer_printf(source, "[%d] = '%s', ", i, str_of(names[i]).ptr);
    buffer_add_text(source, "}\n");
}

/* What C and Lua must agree on is defined in C alone. */
static void add_constants(Buffer *source)
{
    const char *outcomes[ERROR_COUNT];
    buffer_add_text(source, "local OUTCOME = {");
    for (int code = 0; code < ERROR_COUNT; code++)
        buffer_printf(source, "%s = %d, ", outcomes[code] = error_rows[code].name, code);
    buffer_printf(source, "}\nlocal REPLAYED = %d\n", OUTCOME_REPLAYED);
    add_names(source, "local OUTCOME_NAMES", outcomes, ERROR_COUNT);
    add_names(source, "local MODES", sale_mode_names, MODE_COUNT);
    add_names(source, "local DRAW_STATES", draw_state_names, DRAW_STATE_COUNT);
    buffer_printf(source, "local KIND = { freeze = %d, hand_over = %d }\n", CLAIM_FREEZE,
                  CLAIM_HAND_OVER);
    buffer_printf(source,
                  "local GATE = { invite = %d, account_age = %d, proof = %d, email = %d }\n",
                  GATE_INVITE, GATE_ACCOUNT_AGE, GATE_PROOF, GATE_EMAIL);
    buffer_printf(source, "local NEWS = { entry_ended = %d, invited = %d, uninvited = %d }\n",
                  NEWS_ENTRY_ENDED, NEWS_INVITED, NEWS_UNINVITED);
    buffer_printf(source, "local CLAIMS_PER_SALE = %" PRId64 "\n", CLAIMS_PER_SALE);
    buffer_add_text(source, "local WAKE_CHANNEL = '" WAKE_CHANNEL "'\n");
}

LuaLibrary lua_library_build(Arena *arena)
{
    Buffer body = { .arena = arena };
    add_constants(&body);
    for (const EmbeddedFile *file = lua_helper_files; file->name; file++)
        buffer_add_text(&body, file->text);
    for (const EmbeddedFile *file = lua_function_files; file->name; file++)
        buffer_printf(&body, "do\n%s\nend\n", file->text);

    const uint32_t version = (uint32_t)secret_hash(&(Key){ 0 }, buffer_str(&body));
    const char *prefix = arena_printf(arena, "seckill_%08" PRIx32 "_", version);
    return (LuaLibrary){
        .source =
            arena_printf(arena, "#!lua name=%s\nlocal PREFIX = '%s'\n%s", prefix, prefix, body.ptr),
        .prefix = prefix,
    };
}
