#include "rehearse/agenda.h"

typedef struct {
    int64_t due;
    void *subject;
} Item;

void agenda_add(Agenda *agenda, int64_t due, void *subject)
{
    size_t hole = BUFFER_COUNT(&agenda->heap, Item);
    BUFFER_PUSH(&agenda->heap, Item);
    Item *items = BUFFER_ITEMS(&agenda->heap, Item);
    for (; hole > 0 && items[(hole - 1) / 2].due > due; hole = (hole - 1) / 2)
        items[hole] = items[(hole - 1) / 2];
    items[hole] = (Item){ due, subject };
}

int64_t agenda_next_due(const Agenda *agenda)
{
    return agenda->heap.len ? BUFFER_ITEMS(&agenda->heap, Item)[0].due : INT64_MAX;
}

void *agenda_take(Agenda *agenda)
{
    INVARIANT(agenda->heap.len);
    agenda->heap.len -= sizeof(Item);
    Item *items = BUFFER_ITEMS(&agenda->heap, Item);
    const size_t count = BUFFER_COUNT(&agenda->heap, Item);
    const Item first = items[0], last = items[count];

    size_t hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * hole + 1) {
        child += child + 1 < count && items[child + 1].due < items[child].due;
        if (items[child].due >= last.due)
            break;
        items[hole] = items[child];
    }
    items[hole] = last;
    return first.subject;
}
