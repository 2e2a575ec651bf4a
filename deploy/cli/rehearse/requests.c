#include "rehearse/requests.h"

#include <inttypes.h>
#include <stdio.h>

#define BROWSER_HEADERS                                                                     \
    "User-Agent: Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko)" \
    " Chrome/130.0.0.0 Mobile Safari/537.36\r\n"                                            \
    "Accept: */*\r\nAccept-Encoding: gzip, deflate, br\r\nAccept-Language: en-US,en;q=0.9\r\n"

enum { BODY_SIZE_MAX = 128 };

static void write_target(const Crowd *crowd, const Lane *lane, Buffer *request)
{
    static const char *const of_sale[STEP_COUNT] = {
        [STEP_STATUS] = "", [STEP_BUY] = "/orders", [STEP_ENTER] = "/line", [STEP_PLACE] = "/line"
    };
    const Person *person = lane->person;
    if (of_sale[lane->step]) {
        buffer_add_text(request, "/api/sales/");
        buffer_add_int(request, crowd->scene->sale_id);
        buffer_add_text(request, of_sale[lane->step]);
    } else if (lane->step == STEP_LOAD) {
        buffer_add_text(request, crowd->visits[person->visit].paths[person->loaded]);
    } else if (lane->step == STEP_TOP_UP) {
        buffer_printf(request, "/api/accounts/%" PRId64 "/credits", person->login.id);
    } else if (lane->step == STEP_ORDER || lane->step == STEP_PAY) {
        buffer_printf(request, "/api/orders/%s%s", crowd_order_of(crowd, person)->id,
                      lane->step == STEP_PAY ? "/payments" : "");
    } else {
        buffer_add_text(request, lane->step == STEP_SIGN_UP ? "/api/accounts" : "/api/sessions");
    }
}

/* NULL for a GET. */
static const char *body_of(const Lane *lane, char room[BODY_SIZE_MAX])
{
    switch (lane->step) {
    case STEP_BUY:
    case STEP_ENTER:
        return "{\"quantity\":1}";
    case STEP_PAY:
        return "{\"method\":\"balance\"}";
    case STEP_TOP_UP:
        snprintf(room, BODY_SIZE_MAX, "{\"amount\":%d}", REHEARSAL_PRICE_MINOR);
        return room;
    case STEP_SIGN_UP:
    case STEP_SIGN_IN:
        snprintf(room, BODY_SIZE_MAX,
                 "{\"name\":\"newcomer %u\",\"password\":\"only a rehearsal\"}",
                 lane->person->browser.number);
        return room;
    default:
        return NULL;
    }
}

void requests_write(const Crowd *crowd, const Lane *lane, Buffer *request)
{
    const Person *person = lane->person;
    char room[BODY_SIZE_MAX];
    const char *body = body_of(lane, room);
    buffer_add_text(request, body ? "POST " : "GET ");
    write_target(crowd, lane, request);
    buffer_add_text(request, " HTTP/1.1\r\n" BROWSER_HEADERS "Host: 127.0.0.1:");
    buffer_add_int(request, crowd->scene->port);

    const char *token = lane->step == STEP_TOP_UP ? crowd->scene->admin.token : person->login.token;
    if (token) {
        buffer_add_text(request, "\r\nCookie: session=");
        buffer_add_text(request, token);
    }
    if (lane->step == STEP_BUY || lane->step == STEP_TOP_UP)
        buffer_printf(request, "\r\nIdempotency-Key: rehearsal-%u-%d", person->browser.number,
                      person->presses);
    if (body)
        buffer_printf(request,
                      "\r\nOrigin: http://127.0.0.1:%d\r\nContent-Type: application/json"
                      "\r\nContent-Length: %zu\r\n\r\n%s",
                      crowd->scene->port, strlen(body), body);
    else
        buffer_add_text(request, "\r\n\r\n");
}
