#include "command.h"

#include "base/file.h"
#include "shop/draw_record.h"

#include <inttypes.h>
#include <stdio.h>

static int verify_draw(Invocation *invocation)
{
    Str json;
    const char *problem =
        file_read(invocation->arena, invocation->operands[0], RECORD_SIZE_MAX, &json);
    if (problem)
        return command_finish(problem);
    DrawRecord record;
    const Error error = draw_record_verify(invocation->arena, json, &record);
    if (error.code)
        return command_finish(error.detail);

    printf("sale %" PRId64 ": the order of all %zu tickets follows from the secret\n"
           "commitment: %s\ntickets_hash: %s\n",
           record.sale_id, record.ticket_count, record.commitment, record.draw.tickets_hash);
    if (record.draw.public_source)
        printf("public source: %s\npublic value: %s\n", record.draw.public_source,
               record.draw.public_value);
    else
        puts(
            "No public value was mixed in, so this does not show that the operator kept out of it.");
    puts("Compare these with what was published before the draw.");
    return EXIT_DONE;
}

const Command verify_draw_command = {
    .name = "verify-draw",
    .operands = { "FILE" },
    .summary = "Recompute a draw from its published record. Needs no shop.",
    .run = verify_draw,
};
