/* Where claims become orders. SQL checks stock and cap again, whatever Redis has said. */
#pragma once

#include "store/queue.h"

/* Commits the ranges in one transaction. Claims that it has committed before are passed over. */
MUST_CHECK Error intake_commit(Store *store, Range *ranges, size_t count);
