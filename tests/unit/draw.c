#include "base/buffer.h"
#include "base/file.h"
#include "shop/draw_record.h"
#include "shop/work.h"
#include "suite.h"

Suite(draw);

/* The browser's tests check the same record. */
static Str shared_record(void)
{
    Str json;
    cr_assert_null(
        file_read(&arena, SECKILL_SOURCE_DIR "/tests/vectors/draw.json", RECORD_SIZE_MAX, &json));
    return json;
}

Test(draw, the_shared_record_holds_and_no_character_of_its_values_can_change)
{
    const Str json = shared_record();
    DrawRecord record;
    cr_assert_eq(draw_record_verify(&arena, json, &record).code, ERR_NONE);
    cr_assert_eq(record.ticket_count, 8);

    int changes = 0;
    for (size_t i = 0; i < json.len; i++) {
        if (json.ptr[i] < '0' || json.ptr[i] > '9')
            continue;
        char *changed = arena_copy(&arena, json.ptr, json.len);
        changed[i] ^= 1;
        cr_assert_neq(draw_record_verify(&arena, str_of(changed), &record).code, ERR_NONE, "%s",
                      changed);
        changes++;
    }
    cr_assert_gt(changes, 200);
}

Test(draw, every_ticket_is_as_likely_at_every_position)
{
    enum { TICKETS = 8, DRAWS = 16000 };
    /* With 49 degrees of freedom, a fair shuffle exceeds this once in 10,000 seeds. */
    const double chi_square_max = 95;
    int counts[TICKETS][TICKETS] = { 0 };
    for (int i = 0; i < DRAWS; i++) {
        const Hashing seed = draw_seed(&(Draw){ .secret = arena_printf(&arena, "%064x", i) });
        Lot lots[TICKETS];
        for (Ticket ticket = 0; ticket < TICKETS; ticket++)
            lots[ticket] = (Lot){ draw_score(&seed, ticket), ticket };
        draw_sort(lots, TICKETS);
        for (int position = 0; position < TICKETS; position++)
            counts[lots[position].ticket][position]++;
    }

    const double expected = (double)DRAWS / TICKETS;
    double sum = 0;
    for (int cell = 0; cell < TICKETS * TICKETS; cell++) {
        const int count = counts[cell / TICKETS][cell % TICKETS];
        const double off = count - expected;
        sum += off * off / expected;
    }
    cr_assert_lt(sum * (TICKETS - 1) / TICKETS, chi_square_max);
}

Test(draw, a_proof_is_worth_the_leading_zero_bits_of_its_hash)
{
    cr_assert_eq(work_bits_for_sale(120001, 7, "12760"), 16); /* 0000a54a... */
    cr_assert_eq(work_bits_for_sign_up("Zoë", "22109"), 18);  /* 0000297e... */
    cr_assert_lt(work_bits_for_sale(120001, 8, "12760"), 16);
    cr_assert_eq(work_bits_for_sale(120001, 7, NULL), 0);
}
