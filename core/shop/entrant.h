/* Somebody in a line: an entrant of a draw, or a buyer who waits for a returned unit. */
#pragma once

#include "shop/sale.h"

typedef enum {
    ENTRANT_QUEUED, /* Still in the product's list. */
    ENTRANT_WAITING,
    ENTRANT_SERVED,
    ENTRANT_PASSED, /* Could not have an order when the turn came. */
    ENTRANT_LEFT,
    ENTRANT_STATE_COUNT
} EntrantState;

extern const char *const entrant_state_names[ENTRANT_STATE_COUNT];

typedef struct {
    ClaimStamp stamp; /* Its order, if it gets one, has the same. */
    int64_t buyer_id, option, quantity;
    int64_t place; /* In its option's line. 0 for one whom a draw places. */
    EntrantState state;
} Entrant;

EntrantState entrant_state_parse(const char *name);

/* Whether entering again gives this entry. A draw has one turn for each account. */
bool entrant_stands(const Sale *sale, EntrantState state);

/* What the person is told: queued, entered, waiting, won, over or left. */
const char *entrant_outlook(const Sale *sale, const Entrant *entrant, int64_t now_ms);
