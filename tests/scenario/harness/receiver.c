#include "receiver.h"

#include "data.h"
#include "outsider.h"
#include "scenario.h"

Response receiver_call(Receiver *receiver, const char *path, const char *body)
{
    return ASSERT_OK(api_post(&receiver->controls, ANYONE, path, body));
}

Receiver *receiver_open(const char *kind, const char *style, const char *setting)
{
    const char *script = SECKILL_SOURCE_DIR "/tests/receivers/main.js";
    Receiver *receiver = ARENA_NEW(scenario_arena(), Receiver, 1);
    receiver->controls = outsider_start(ARGUMENTS(script, kind, style));
    ShopOptions options =
        outsider_options(receiver_call(receiver, "/settings", "{}"), ARGUMENTS(setting));
    options.rules = NO_LIMITS;
    receiver->shop = shop_start(options);
    return receiver;
}

void receiver_wait_for_all(Receiver *receiver)
{
    WAIT_UNTIL(shop_sql_int(receiver->shop, "SELECT COUNT(*) FROM outbox") == 0);
}
