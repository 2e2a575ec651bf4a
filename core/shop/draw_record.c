#include "shop/draw_record.h"

#include "base/fields.h"
#include "shop/ids.h"

static Error problem_of(Arena *arena, Fields fields)
{
    const char *problem = fields_problem(fields);
    return problem ? failf(arena, ERR_BAD_INPUT, "this is no record of a draw: %s", problem) : OK;
}

static Error read_tickets(Arena *arena, Fields list, Ticket *tickets)
{
    for (size_t i = 0; i < fields_count(list); i++) {
        const ArenaMark mark = arena_mark(arena);
        const Fields item = fields_item(list, i);
        const Str text = str_of(fields_text(item, NULL, TICKET_DIGITS, TEXT_VERBATIM));
        if (text.len != TICKET_DIGITS || !digest_take_digits(text, &tickets[i]))
            fields_refuse(item, NULL, "must be 16 lower-case hexadecimal digits");
        TRY(problem_of(arena, list));
        arena_rewind(arena, mark);
    }
    return OK;
}

static Error read_head(Arena *arena, Fields fields, DrawRecord *record)
{
    Draw *draw = &record->draw;
    record->sale_id = fields_id(fields, "sale_id");
    record->commitment = fields_text(fields, "commitment", DIGEST_DIGITS, 0);
    draw->secret = fields_text(fields, "secret", DIGEST_DIGITS, TEXT_OPTIONAL);
    draw->tickets_hash = fields_text(fields, "tickets_hash", DIGEST_DIGITS, TEXT_OPTIONAL);
    const TextRules as_hashed = TEXT_OPTIONAL | TEXT_VERBATIM;
    draw->public_source = fields_text(fields, "public_source", PUBLIC_TEXT_LENGTH_MAX, as_hashed);
    draw->public_value = fields_text(fields, "public_value", PUBLIC_TEXT_LENGTH_MAX, as_hashed);
    TRY(problem_of(arena, fields));

    if (!draw->secret)
        return fail(ERR_WRONG_STATE, "the record has no secret: the draw has not been made yet");
    if (strcmp(draw_commitment(record->sale_id, draw).text, record->commitment) != 0)
        return fail(ERR_BAD_INPUT, "the secret, sale and public source do not fit the commitment");
    if (!draw->public_source != !draw->public_value)
        return fail(ERR_BAD_INPUT, "a public value belongs to a public source, named in advance");
    return OK;
}

static Error check_tickets(const DrawRecord *record, const Ticket *tickets)
{
    Hashing list = digest_begin();
    for (size_t i = 0; i < record->ticket_count; i++)
        draw_list_ticket(&list, tickets[i]);
    return str_is(str_of(record->draw.tickets_hash), digest_end(list).text)
               ? OK
               : fail(ERR_BAD_INPUT, "the tickets do not fit tickets_hash");
}

static Error check_order(Arena *arena, const DrawRecord *record, const Ticket *tickets,
                         const Ticket *order)
{
    const Hashing seed = draw_seed(&record->draw);
    Lot *lots = ARENA_NEW(arena, Lot, record->ticket_count);
    for (size_t i = 0; i < record->ticket_count; i++)
        lots[i] = (Lot){ draw_score(&seed, tickets[i]), tickets[i] };
    draw_sort(lots, record->ticket_count);

    for (size_t i = 0; i < record->ticket_count; i++) {
        if (lots[i].ticket != order[i])
            return failf(arena, ERR_BAD_INPUT, "position %zu belongs to ticket %s, not %s", i + 1,
                         draw_ticket_text(lots[i].ticket).text, draw_ticket_text(order[i]).text);
    }
    return OK;
}

static Error verify(Arena *arena, Fields fields, DrawRecord *record)
{
    const Fields listed = fields_array(fields, "tickets", CLAIMS_PER_SALE);
    const Fields drawn = fields_array(fields, "order", CLAIMS_PER_SALE);
    TRY(read_head(arena, fields, record));
    record->ticket_count = fields_count(listed);
    if (fields_count(drawn) != record->ticket_count)
        return failf(arena, ERR_BAD_INPUT, "there are %zu tickets, but the order has %zu",
                     record->ticket_count, fields_count(drawn));

    Ticket *tickets = ARENA_NEW(arena, Ticket, record->ticket_count);
    Ticket *order = ARENA_NEW(arena, Ticket, record->ticket_count);
    TRY(read_tickets(arena, listed, tickets));
    TRY(read_tickets(arena, drawn, order));
    TRY(check_tickets(record, tickets));
    return check_order(arena, record, tickets, order);
}

Error draw_record_verify(Arena *arena, Str json, DrawRecord *record)
{
    const Str order_mark = STR("\xEF\xBB\xBF"); /* Windows editors add it. */
    if (str_starts_with(json, order_mark))
        json = (Str){ json.ptr + order_mark.len, json.len - order_mark.len };

    *record = (DrawRecord){ 0 };
    const Fields fields = fields_open(arena, json);
    const Error error = verify(arena, fields, record);
    fields_close(fields);
    return error;
}
