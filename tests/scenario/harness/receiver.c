#include "receiver.h"

#include "data.h"
#include "scenario.h"

#include <json-c/json.h>

Response receiver_call(Receiver *receiver, const char *path, const char *body)
{
    return ASSERT_OK(api_post(&receiver->controls, ANYONE, path, body));
}

Receiver *receiver_open(const char *kind, const char *style, const char *setting)
{
    const char *script = SECKILL_SOURCE_DIR "/tests/receivers/main.js";
    Program *program = program_start((Launch){ ARGUMENTS("node", script, kind, style) });
    Str printed;
    WAIT_UNTIL((printed = str_of(file_text(program->out_path))).len || program_has_ended(program));
    cr_assert_not(program->ended, "%s", file_text(program->err_path));
    Receiver *receiver = ARENA_NEW(scenario_arena(), Receiver, 1);
    receiver->controls.url = arena_copy(scenario_arena(), printed.ptr, printed.len - 1);

    ShopOptions options = { .rules = NO_LIMITS };
    const char **next = options.settings;
    const Response wanted = receiver_call(receiver, "/settings", "{}");
    json_object_object_foreach (wanted.json, key, value)
        *next++ = text("%s=%s", key, json_object_get_string(value));
    *next = setting;
    receiver->shop = shop_start(options);
    return receiver;
}

void receiver_wait_for_all(Receiver *receiver)
{
    WAIT_UNTIL(shop_sql_int(receiver->shop, "SELECT COUNT(*) FROM outbox") == 0);
}
