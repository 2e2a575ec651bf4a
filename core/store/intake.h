/* Where claims become orders. SQL checks stock and cap again, whatever Redis has said. */
#pragma once

#include "store/queue.h"

/* Needs a transaction. Claims that were committed before are passed over. */
void intake_take(Store *store, Range *ranges, size_t count);

/* The same in a transaction of its own. */
MUST_CHECK Error intake_commit(Store *store, Range *ranges, size_t count);
