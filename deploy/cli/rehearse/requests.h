/* The bytes that a phone's browser sends for each step. */
#pragma once

#include "rehearse/crowd.h"

void requests_write(const Crowd *crowd, const Lane *lane, Buffer *request);
