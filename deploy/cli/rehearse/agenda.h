/* Things to do, the earliest first. */
#pragma once

#include "base/buffer.h"

/* Start one as `Agenda agenda = { .heap = { .arena = arena } }`. */
typedef struct {
    Buffer heap;
} Agenda;

void agenda_add(Agenda *agenda, int64_t due, void *subject);

/* INT64_MAX when there is nothing to do. */
int64_t agenda_next_due(const Agenda *agenda);

/* Removes the earliest, which must be there. */
void *agenda_take(Agenda *agenda);
