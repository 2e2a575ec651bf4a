/* A sale's terms, and the state that buyers see. A time or a cap of zero is "none". */
#pragma once

#include "shop/draw.h"
#include "shop/error.h"
#include "shop/ids.h"

enum {
    OPTIONS_MAX = 200,
    LABEL_LENGTH_MAX = 100,
    QUANTITY_MAX = 100000,
    STOCK_MAX = 1000000000,
    PAY_WITHIN_DEFAULT_S = 900,
    PAY_WITHIN_MAX_S = 30 * 24 * 3600,
    ACCOUNT_AGE_MAX_S = 10 * 366 * 24 * 3600,
};

/* With QUANTITY_MAX, this keeps a total exact in JavaScript. */
#define PRICE_MAX_MINOR INT64_C(10000000000)

typedef enum { MODE_RUSH, MODE_DRAW, MODE_COUNT } SaleMode;

extern const char *const sale_mode_names[MODE_COUNT];

typedef enum { GATE_NONE, GATE_INVITE, GATE_ACCOUNT_AGE, GATE_PROOF, GATE_EMAIL, GATE_COUNT } Gate;

extern const char *const gate_names[GATE_COUNT];

/* What a buyer must pass, to buy or to enter the line. */
typedef struct {
    bool invite_only;
    int64_t work_bits, min_account_age_s;
    bool email_required;
} Gates;

/* Places count from 1. The first `drawn` are given by the draw, and the rest by arrival. */
typedef struct {
    int64_t length, drawn;
    int64_t served;   /* The last place that has had its turn. */
    int64_t reserved; /* Units that Redis has handed over, and that no order holds yet. */
} Line;

typedef struct {
    const char *label; /* "" for the only option of a sale without a choice. */
    int64_t stock;
    int64_t held;   /* Units that orders in SQL hold. */
    int64_t unpaid; /* Those of them that may still come back. */
    Line line;
} SaleOption;

typedef struct {
    int64_t id, merchant_id;
    const char *product_name;
    SaleMode mode;
    int64_t price_minor, list_price_minor, shipping_fee_minor;
    int64_t per_buyer, pay_within_s;
    int64_t created_at_ms; /* Also its first epoch, which no other database has used. */
    int64_t opens_at_ms, closes_at_ms;
    bool paused;
    bool shrunk;           /* Long closed, so Redis keeps none of its buyers. */
    const char *countries; /* The codes of those served, as "CN,SG", or NULL for all. */
    bool address_required, charge_balance, digital, uses_codes;
    Gates gates;
    Draw draw;

    SaleOption *options; /* Option n is at n - 1. */
    size_t option_count;

    /* How far SQL has come. Redis holds the same numbers, and is rebuilt when it is behind. */
    int64_t epoch, last_claim, last_claim_at_ms, effects_issued, effects_delivered;
} Sale;

typedef enum {
    SALE_UPCOMING,
    SALE_OPEN,
    SALE_PAUSED,
    SALE_ALL_HELD,
    SALE_SOLD_OUT,
    SALE_CLOSED,
    SALE_STATE_COUNT
} SaleState;

extern const char *const sale_state_names[SALE_STATE_COUNT];

/* A sale as Redis has it at one instant. Of `sale`, only what Redis is told is filled in. */
typedef struct {
    Sale sale;
    int64_t now_ms;
    int64_t *free;             /* By option, like `sale.options`. */
    int64_t available, unpaid; /* `unpaid` counts queued units too. */
    const char *commitment;    /* Of a draw. */
    int64_t refusals[ERROR_COUNT];
} SaleStatus;

SaleMode sale_mode_parse(const char *name);

/* An outcome from Redis, in words about a sale. */
Error sale_refusal(ErrorCode outcome);
Error sale_gate_refusal(Gate gate);

MUST_CHECK Error sale_check_window(const Sale *sale);
MUST_CHECK Error sale_check_terms(const Sale *sale);

/* True until the sale has first been in Redis. Before that, its absence there is no fault. */
static inline bool sale_is_new(const Sale *sale)
{
    return sale->epoch == sale->created_at_ms && sale->effects_delivered == 0 &&
           sale->last_claim == 0;
}

/* The number of the option that `option_id` names; 0 stands for the only one. */
MUST_CHECK Error sale_find_option(const Sale *sale, int64_t option_id, int64_t *option);

/* The units of an option that neither an order nor its line has. */
int64_t sale_spare_units(const SaleOption *option);

bool sale_has_closed(const Sale *sale, int64_t now_ms);

/* Whether a unit may still come down this option's line, other than by a refund or new stock. */
bool sale_line_can_move(const Sale *sale, int64_t option, int64_t now_ms);

int64_t sale_total_minor(const Sale *sale, int64_t quantity);
SaleState sale_state(const SaleStatus *status);

/* How long a page should wait before it asks again. */
int64_t sale_poll_after_ms(const SaleStatus *status);
