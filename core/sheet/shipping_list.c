#include "sheet/shipping_list.h"

#include "base/text.h"
#include "sheet/cell.h"
#include "sheet/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

enum { ORDER, CARRIER, TRACKING };

static const SheetForm form = {
    .headings = {
        [ORDER] = "order orderid orderno ordernumber 订单 订单号 订单编号 订单id 訂單號 訂單編號",
        [CARRIER] = "carrier carriername courier shippingcarrier shippingcompany"
                    " 快递 快递公司 物流 物流公司 承运商 承运人 快遞公司",
        [TRACKING] = "tracking trackingid trackingno trackingnumber trackingcode waybill"
                     " 运单号 运单编号 快递单号 物流单号 跟踪号 運單號 快遞單號 物流單號",
    },
    .rows_max = SHIPPING_ROWS_MAX,
};

static Error check_cell(Arena *arena, const char *column, const char *cell, int length_max)
{
    if (!*cell)
        return failf(arena, ERR_BAD_INPUT, "%s is empty", column);
    if (text_length(str_of(cell)) > length_max || text_has_controls(cell, false))
        return failf(arena, ERR_BAD_INPUT, "%s must be one line of at most %d characters", column,
                     length_max);
    if (cell_is_rounded(cell))
        return failf(arena, ERR_BAD_INPUT,
                     "%s was rounded to %s by the spreadsheet: format the column as text, and "
                     "enter it again",
                     column, cell);
    if (*cell == '#' && (strcmp(cell, "#N/A") == 0 || strpbrk(cell, "!?")))
        return failf(arena, ERR_BAD_INPUT, "%s is %s, the error of a formula", column, cell);
    return OK;
}

static Error check_row(Arena *arena, const SheetRow *row, int length_max)
{
    if (row->overflows)
        return fail(ERR_BAD_INPUT, "the row has more cells than the header; a cell that holds the "
                                   "separator needs quotation marks");
    TRY(check_cell(arena, "order", row->cells[ORDER], length_max));
    TRY(check_cell(arena, "carrier", row->cells[CARRIER], length_max));
    return check_cell(arena, "tracking", row->cells[TRACKING], length_max);
}

static int by_number(const void *left, const void *right)
{
    const ShippingRow *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

static int by_order(const void *left, const void *right)
{
    const ShippingRow *a = left, *b = right;
    const int difference = strcasecmp(a->order, b->order);
    return difference ? difference : by_number(a, b);
}

static bool asks_to_ship(const ShippingRow *row)
{
    return !row->skipped && !row->error.code;
}

/* Of rows that agree the first counts. Where they disagree, nobody can tell which is meant. */
static void settle_one_order(Arena *arena, ShippingRow *rows, size_t count)
{
    const ShippingRow *first = NULL, *rival = NULL;
    for (const ShippingRow *row = rows; row < rows + count && !rival; row++) {
        if (!asks_to_ship(row))
            continue;
        first = first ? first : row;
        if (strcmp(row->carrier, first->carrier) != 0 ||
            strcmp(row->tracking, first->tracking) != 0)
            rival = row;
    }
    const Error conflict =
        rival ? failf(arena, ERR_BAD_INPUT,
                      "rows %" PRId64 " and %" PRId64 " give this order different shipments",
                      first->number, rival->number)
              : OK;
    for (ShippingRow *row = rows; row < rows + count; row++) {
        if (asks_to_ship(row)) {
            row->error = conflict;
            row->skipped = !rival && row != first;
        }
    }
}

static void settle_repeats(Arena *arena, ShippingList list)
{
    qsort(list.rows, list.count, sizeof *list.rows, by_order);
    for (size_t first = 0, end = 0; first < list.count; first = end) {
        while (end < list.count && strcasecmp(list.rows[end].order, list.rows[first].order) == 0)
            end++;
        settle_one_order(arena, list.rows + first, end - first);
    }
    qsort(list.rows, list.count, sizeof *list.rows, by_number);
}

Error shipping_list_read(Arena *arena, Str file, const char *charset, int length_max,
                         ShippingList *list)
{
    Sheet sheet;
    const char *problem = sheet_read(arena, file, charset, &form, &sheet);
    if (problem)
        return fail(sheet.is_too_long ? ERR_TOO_LARGE : ERR_BAD_INPUT, problem);

    *list = (ShippingList){ ARENA_NEW(arena, ShippingRow, sheet.count), sheet.count };
    for (size_t i = 0; i < sheet.count; i++) {
        const SheetRow *row = &sheet.rows[i];
        const bool is_blank = !*row->cells[CARRIER] && !*row->cells[TRACKING] && !row->overflows;
        list->rows[i] = (ShippingRow){ .number = row->number,
                                       .order = row->cells[ORDER],
                                       .carrier = row->cells[CARRIER],
                                       .tracking = row->cells[TRACKING],
                                       .skipped = is_blank,
                                       .error = is_blank ? OK : check_row(arena, row, length_max) };
    }
    settle_repeats(arena, *list);
    return OK;
}
