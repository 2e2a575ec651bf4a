#include "shop/entrant.h"

#include "base/names.h"

const char *const entrant_state_names[ENTRANT_STATE_COUNT] = { "queued", "waiting", "served",
                                                               "passed", "left" };

EntrantState entrant_state_parse(const char *name)
{
    return (EntrantState)names_find(entrant_state_names, ENTRANT_STATE_COUNT, name, ENTRANT_QUEUED);
}

bool entrant_stands(const Sale *sale, EntrantState state)
{
    return state <= ENTRANT_WAITING || (sale->mode == MODE_DRAW && state != ENTRANT_LEFT);
}

const char *entrant_outlook(const Sale *sale, const Entrant *entrant, int64_t now_ms)
{
    if (entrant->state == ENTRANT_SERVED)
        return "won";
    if (entrant->state == ENTRANT_PASSED)
        return "over";
    if (entrant->state != ENTRANT_WAITING)
        return entrant_state_names[entrant->state];
    if (!entrant->place && !sale_has_closed(sale, now_ms))
        return "entered";
    return sale_line_can_move(sale, entrant->option, now_ms) ? "waiting" : "over";
}
