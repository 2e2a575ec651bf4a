/* An order id that parses names a possible sale, and its stamp survives a round trip. */
#include "shop/ids.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ClaimStamp stamp, again;
    if (!id_parse_order((Str){ (const char *)bytes, size }, &stamp))
        return 0;
    INVARIANT(stamp.sale_id >= 0 && stamp.sale_id <= SALE_ID_MAX);
    INVARIANT(id_order_ref(stamp.sale_id, stamp.number) / CLAIMS_PER_SALE == stamp.sale_id);

    const OrderId id = id_format_order(&(Key){ 0 }, stamp, 1);
    INVARIANT(id_parse_order(str_of(id.text), &again));
    INVARIANT(again.sale_id == stamp.sale_id && again.number == stamp.number &&
              again.at_ms == stamp.at_ms);
    return 0;
}
