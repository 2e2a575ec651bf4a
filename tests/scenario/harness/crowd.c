#include "crowd.h"

#include "scenario.h"

enum { POLL_MS = 100 };

typedef struct {
    Exchange exchange;
    size_t request;
} Lane;

struct Crowd {
    const Shop *shop;
    const Request *requests;
    Response *responses;
    size_t count, sent, answered;
    CURLM *multi;
    Lane lanes[CROWD_CONNECTIONS];
};

static void send_next(Crowd *crowd, Lane *lane)
{
    if (crowd->sent == crowd->count)
        return;
    lane->request = crowd->sent++;
    exchange_begin(&lane->exchange, crowd->shop, &crowd->requests[lane->request]);
    curl_easy_setopt(lane->exchange.curl, CURLOPT_PRIVATE, lane);
    curl_multi_add_handle(crowd->multi, lane->exchange.curl);
}

static void disperse(void *subject)
{
    Crowd *crowd = subject;
    for (Lane *lane = crowd->lanes; crowd->multi && lane < crowd->lanes + CROWD_CONNECTIONS;
         lane++) {
        curl_easy_cleanup(lane->exchange.curl);
        curl_slist_free_all(lane->exchange.headers);
    }
    curl_multi_cleanup(crowd->multi);
    crowd->multi = NULL;
}

Crowd *crowd_start(Shop *shop, const Request *requests, size_t count)
{
    Crowd *crowd = ARENA_NEW(scenario_arena(), Crowd, 1);
    crowd->shop = shop;
    crowd->requests = requests;
    crowd->responses = ARENA_NEW(scenario_arena(), Response, count);
    crowd->count = count;
    crowd->multi = curl_multi_init();
    scenario_defer(disperse, crowd);

    for (size_t i = 0; i < CROWD_CONNECTIONS && i < count; i++) {
        crowd->lanes[i].exchange.curl = curl_easy_init();
        send_next(crowd, &crowd->lanes[i]);
    }
    return crowd;
}

static void take_reply(Crowd *crowd, CURL *curl, CURLcode result)
{
    char *owner = NULL;
    curl_easy_getinfo(curl, CURLINFO_PRIVATE, &owner);
    Lane *lane = (void *)owner;
    curl_multi_remove_handle(crowd->multi, curl);
    crowd->responses[lane->request] = exchange_end(&lane->exchange, result);
    crowd->answered++;
    send_next(crowd, lane);
}

bool crowd_poll(Crowd *crowd)
{
    int left = 0;
    curl_multi_perform(crowd->multi, &left);
    for (const CURLMsg *done; (done = curl_multi_info_read(crowd->multi, &left));)
        take_reply(crowd, done->easy_handle, done->data.result);
    return crowd->answered == crowd->count;
}

void crowd_advance(Crowd *crowd, size_t answered_in_all)
{
    INVARIANT(answered_in_all <= crowd->count);
    while (crowd->answered < answered_in_all) {
        curl_multi_poll(crowd->multi, NULL, 0, POLL_MS, NULL);
        crowd_poll(crowd);
    }
    int left = 0;
    curl_multi_perform(crowd->multi, &left); /* Puts the next requests on the wire. */
}

Responses crowd_finish(Crowd *crowd)
{
    crowd_advance(crowd, crowd->count);
    disperse(crowd);
    return (Responses){ crowd->responses, crowd->count };
}

Responses api_send_all(Shop *shop, const Request *requests, size_t count)
{
    return crowd_finish(crowd_start(shop, requests, count));
}

Responses api_send_copies(Shop *shop, Request request, size_t count)
{
    Request *requests = ARENA_NEW(scenario_arena(), Request, count);
    for (size_t i = 0; i < count; i++)
        requests[i] = request;
    return api_send_all(shop, requests, count);
}

size_t count_status(Responses responses, int status)
{
    size_t count = 0;
    for (size_t i = 0; i < responses.count; i++)
        count += responses.items[i].status == status;
    return count;
}

size_t count_code(Responses responses, const char *code)
{
    size_t count = 0;
    for (size_t i = 0; i < responses.count; i++)
        count += strcmp(responses.items[i].code, code) == 0;
    return count;
}
