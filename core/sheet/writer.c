#include "sheet/writer.h"

#include "base/clock.h"
#include "sheet/cell.h"

#include <csv.h>

void sheet_begin(Buffer *csv)
{
    buffer_add(csv, STR("\uFEFF"));
}

void sheet_add_text(Buffer *csv, const char *text)
{
    const Str cell = text && *text ? cell_guard(csv->arena, text) : STR("");
    if (strpbrk(cell.ptr, ",;\"\t\r\n")) {
        const size_t size = csv_write(NULL, 0, cell.ptr, cell.len);
        csv_write(buffer_extend(csv, size), size, cell.ptr, cell.len);
    } else {
        buffer_add(csv, cell);
    }
    buffer_add(csv, STR(","));
}

void sheet_add_number(Buffer *csv, int64_t value, int decimals)
{
    int64_t unit = 1;
    for (int i = 0; i < decimals; i++)
        unit *= 10;
    buffer_add_int(csv, value / unit);
    if (decimals) {
        /* Added to `unit`, the fraction keeps its zeros, behind a 1 that gives way to the point. */
        const size_t point = csv->len;
        buffer_add_int(csv, unit + value % unit);
        csv->ptr[point] = '.';
    }
    buffer_add(csv, STR(","));
}

void sheet_add_time(Buffer *csv, int64_t instant_ms)
{
    const TimeText time = clock_format(instant_ms);
    buffer_printf(csv, "%.10s %.8s,", time.text, strchr(time.text, 'T') + 1);
}

void sheet_end_row(Buffer *csv)
{
    csv->ptr[csv->len - 1] = '\r';
    buffer_add(csv, STR("\n"));
}
