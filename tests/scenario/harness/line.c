#include "line.h"

#include "harness.h"

static const char *line_path(Listing sale)
{
    return text("%s/line", sale.path);
}

Request enter_request(Person buyer, Listing sale)
{
    Request request = buy_request(buyer, sale);
    request.path = line_path(sale);
    return request;
}

Response enter(Shop *shop, Person buyer, Listing sale)
{
    return api_send(shop, enter_request(buyer, sale));
}

Response enter_patiently(Shop *shop, Person buyer, Listing sale)
{
    return api_send_patiently(shop, enter_request(buyer, sale));
}

Responses enter_all(Shop *shop, const Person *buyers, size_t count, Listing sale)
{
    Request *requests = ARENA_NEW(scenario_arena(), Request, count);
    for (size_t i = 0; i < count; i++)
        requests[i] = enter_request(buyers[i], sale);
    const Responses replies = api_send_all(shop, requests, count);
    cr_assert_eq(count_status(replies, 202), count, "%s", replies.items[0].body);
    return replies;
}

Response leave_line(Shop *shop, Person buyer, Listing sale)
{
    return api_delete(shop, buyer, line_path(sale));
}

Response place_read(Shop *shop, Person buyer, Listing sale)
{
    return api_get(shop, buyer, line_path(sale));
}

Response place_await(Shop *shop, Person buyer, Listing sale, const char *state)
{
    Response place;
    WAIT_UNTIL(response_is(place = place_read(shop, buyer, sale), "state", state));
    return place;
}

const char *order_won(Shop *shop, Person buyer, Listing sale)
{
    return response_text(place_await(shop, buyer, sale, "won"), "order_id");
}
