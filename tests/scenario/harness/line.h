/* The steps that stories about draws and lines share. */
#pragma once

#include "sales.h"

/* For one unit. Change the request to enter otherwise. */
Request enter_request(Person buyer, Listing sale);
Response enter(Shop *shop, Person buyer, Listing sale);
Response enter_patiently(Shop *shop, Person buyer, Listing sale);

/* All of them at once, and each must get a 202. */
Responses enter_all(Shop *shop, const Person *buyers, size_t count, Listing sale);

Response leave_line(Shop *shop, Person buyer, Listing sale);
Response place_read(Shop *shop, Person buyer, Listing sale);

/* Returns the buyer's place once it is in that state. */
Response place_await(Shop *shop, Person buyer, Listing sale, const char *state);

/* The id of the order that the line makes for this buyer. */
const char *order_won(Shop *shop, Person buyer, Listing sale);
