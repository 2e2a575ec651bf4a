/* What a rehearsal plays. Its instants are microseconds since the play began. */
#pragma once

#include "shop/sale.h"

#define MILLISECOND_US INT64_C(1000)
#define SECOND_US INT64_C(1000000)

enum { REHEARSAL_PRICE_MINOR = 4900 };

typedef struct {
    SaleMode mode;
    int64_t buyers, stock, bots, seed;
    int64_t latecomers; /* Buyers who load the page during the play. The others have it open. */
    int64_t sign_ups;   /* Latecomers who have no account yet. */
    int64_t opens_us, closes_us, pay_within_us;
    int64_t ends_us; /* Whoever is still busy by then is cut off. */
} Script;

typedef struct {
    int64_t id;
    const char *token; /* NULL until a newcomer has signed in. */
} Login;

/* What the scratch shop holds when the play begins. */
typedef struct {
    int port;
    int64_t began_at_ms, sale_id;
    Login admin;
    Login *logins; /* The buyers, those who sign up first, and then the bots. */
} Scene;
