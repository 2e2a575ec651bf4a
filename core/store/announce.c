#include "store/announce.h"

void announce_order(Store *store, const Order *order, const char *event, int64_t amount_minor)
{
    (void)store, (void)order, (void)event, (void)amount_minor;
}
