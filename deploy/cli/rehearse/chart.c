#include "rehearse/chart.h"

#include "rehearse/script.h"

#include <inttypes.h>
#include <sys/param.h>

/* The plot's own coordinates are percentages. */
enum { VALUE_TICKS = 4, TIME_TICKS = 7 };

/* The least of 1, 2, 5, 10, 20... units of which `count` reach `span`. */
static int64_t round_step(int64_t span, int64_t count, int64_t unit)
{
    static const int64_t factors[] = { 1, 2, 5 };
    for (;; unit *= 10) {
        for (size_t i = 0; i < COUNT_OF(factors); i++) {
            if (unit * factors[i] * count >= span)
                return unit * factors[i];
        }
    }
}

static int64_t height_of(const Chart *chart, size_t series, size_t period)
{
    int64_t height = 0;
    for (size_t i = chart->is_stacked ? 0 : series; i <= series; i++)
        height += chart->series[i].values[period];
    return height;
}

static void write_series(Buffer *html, const Chart *chart, size_t index, TimeAxis time, int64_t top)
{
    const Series *series = &chart->series[index];
    if (chart->is_stacked)
        buffer_printf(html, "<polygon fill=\"%s\" points=\"100,100 0,100", series->colour);
    else
        buffer_printf(html, "<polyline stroke=\"%s\"%s points=\"", series->colour,
                      series->is_dashed ? " stroke-dasharray=\"4 4\"" : "");
    const double width = 100 / (double)time.period_count;
    for (size_t period = 0; period < time.period_count; period++) {
        const double x = width * (double)period;
        const double y = 100 - 100 * (double)height_of(chart, index, period) / (double)top;
        if (chart->is_stacked)
            buffer_printf(html, " %.2f,%.2f %.2f,%.2f", x, y, x + width, y);
        else
            buffer_printf(html, " %.2f,%.2f", x + width / 2, y);
    }
    buffer_add_text(html, "\"/>");
}

static void write_axes(Buffer *html, const Chart *chart, TimeAxis time, int64_t step, int64_t top)
{
    for (int64_t value = 0; value <= top; value += step)
        buffer_printf(html,
                      "<span class=\"y\" style=\"bottom:%" PRId64 "%%\"><span>%s</span></span>",
                      100 * value / top, value ? chart->format(html->arena, value) : "0");

    const int64_t span_us = (int64_t)time.period_count * time.period_us;
    const int64_t step_us = round_step(span_us, TIME_TICKS, SECOND_US);
    for (int64_t at_us = time.opens_us % step_us; at_us < span_us; at_us += step_us) {
        const int64_t seconds = (at_us - time.opens_us) / SECOND_US;
        buffer_printf(html, "<span class=\"x%s\" style=\"left:%.2f%%\"><span>%s</span></span>",
                      seconds ? "" : " opening", 100 * (double)at_us / (double)span_us,
                      seconds ? arena_printf(html->arena, "%+" PRId64 " s", seconds) : "opens");
    }
}

void chart_write(Buffer *html, const Chart *chart, TimeAxis time)
{
    size_t count = 0;
    int64_t highest = 1;
    for (; count < SERIES_MAX && chart->series[count].name; count++) {
        for (size_t period = 0; period < time.period_count; period++)
            highest = MAX(highest, height_of(chart, count, period));
    }
    const int64_t step = round_step(highest, VALUE_TICKS + 1, chart->unit);
    const int64_t top = roundup(highest, step);

    buffer_printf(html, "<section><h2>%s</h2><p>%s</p><div class=\"plot\">", chart->title,
                  chart->caption);
    write_axes(html, chart, time, step, top);
    buffer_printf(html,
                  "<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\" role=\"img\""
                  " aria-label=\"%s\">",
                  chart->title);
    for (size_t i = count; i > 0; i--) /* A stack is painted from its top, each over the last. */
        write_series(html, chart, i - 1, time, top);
    buffer_add_text(html, "</svg></div><ul class=\"legend\">");
    for (const Series *series = chart->series; series < chart->series + count; series++)
        buffer_printf(html, "<li><i%s style=\"color:%s\"></i>%s</li>",
                      series->is_dashed ? " class=\"dashed\"" : "", series->colour, series->name);
    buffer_add_text(html, "</ul></section>\n");
}
