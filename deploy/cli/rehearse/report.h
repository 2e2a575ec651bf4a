/* One HTML file that needs no script and no other file. */
#pragma once

#include "rehearse/findings.h"

Str report_make(Arena *arena, const Script *script, const ScratchShop *shop, const Play *play,
                const Findings *findings);
