#include "rehearse/report.h"

#include "base/clock.h"
#include "rehearse/chart.h"
#include "rehearse/report_style.h"
#include "rehearse/wording.h"

#include <inttypes.h>

#define BLUE "#3b7dd8"
#define ORANGE "#f0a030"
#define RED "#e0402f"
#define GREY "#9a97a5"

enum { BYTES_PER_MEGABIT = 125000 };

/* The settings are the operator's own text, and may hold anything. */
static void write_text(Buffer *html, const char *text)
{
    for (; *text; text++) {
        if (*text == '<' || *text == '&')
            buffer_add_text(html, *text == '<' ? "&lt;" : "&amp;");
        else
            buffer_add(html, (Str){ text, 1 });
    }
}

static void write_verdict(Buffer *html, const Findings *findings)
{
    static const char *const classes[] = { "good", "unsure", "struggled", "broken" };
    buffer_printf(html,
                  "<header class=\"%s\"><p>Rehearsal: %s</p><h1>%s</h1><p>%s</p></header>\n"
                  "<dl class=\"figures\">",
                  classes[findings->grade], findings->subject, findings->headline,
                  findings->summary);
    for (const Figure *figure = findings->figures; figure < findings->figures + FIGURE_COUNT;
         figure++)
        buffer_printf(html, "<div><dt>%s</dt><dd>%s</dd><dd>%s</dd></div>", figure->label,
                      figure->value, figure->detail);
    buffer_add_text(html, "</dl>\n");
}

static void write_list(Buffer *html, const char *title, const Buffer *sentences)
{
    if (!sentences->len)
        return;
    buffer_printf(html, "<section><h2>%s</h2><ul>", title);
    for (size_t i = 0; i < BUFFER_COUNT(sentences, const char *); i++)
        buffer_printf(html, "<li>%s</li>", BUFFER_ITEMS(sentences, const char *)[i]);
    buffer_add_text(html, "</ul></section>\n");
}

static void write_checks(Buffer *html, const Check *checks)
{
    buffer_add_text(html,
                    "<section><h2>Checks and audit</h2><p>Judged from the replies that the crowd"
                    " got, and then from the shop's records.</p><ul class=\"checks\">");
    for (const Check *check = checks; check < checks + CHECK_COUNT; check++) {
        if (check->breach)
            buffer_printf(html, "<li class=\"breach\"><b>✗</b>Broken: %s (%s)</li>", check->promise,
                          check->breach);
        else
            buffer_printf(html, "<li><b>✓</b>%s</li>", check->promise);
    }
    buffer_add_text(html, "</ul></section>\n");
}

static void fill_charts(Chart *replies, Chart *waits, Chart *traffic, const Measures *measures)
{
    for (size_t i = 0; i < measures->period_count; i++) {
        const Period *period = &measures->periods[i];
        for (ReplyKind kind = 0; kind < KIND_COUNT; kind++)
            replies->series[kind].values[i] =
                period->replies[kind] * SECOND_US / measures->period_us;
        waits->series[0].values[i] = histogram_percentile_us(&period->timings.whole, 50);
        waits->series[1].values[i] = histogram_percentile_us(&period->timings.whole, 90);
        waits->series[2].values[i] = histogram_percentile_us(&period->timings.whole, 99);
        waits->series[3].values[i] = histogram_percentile_us(&period->timings.in_shop, 99);
        traffic->series[0].values[i] = period->bytes_out * SECOND_US / measures->period_us;
        traffic->series[1].values[i] = period->bytes_in * SECOND_US / measures->period_us;
    }
}

static void write_charts(Buffer *html, const Script *script, const Measures *measures)
{
    Chart charts[] = {
        { "Replies a second",
          "What the shop said, to people and to bots.",
          { [KIND_PAGE] = { "Page loads", "#a9c8f0" },
            [KIND_STATUS] = { "Sale status", BLUE },
            [KIND_ACCEPTED] = { "Accepted", "#1f9d61" },
            [KIND_SOLD_OUT] = { "Sold out", ORANGE },
            [KIND_OTHER] = { "Orders, places and others", GREY },
            [KIND_LIMITED] = { "Rate limited", "#8a55d6" },
            [KIND_FAILED] = { "Failed", RED } },
          .is_stacked = true,
          .unit = 1,
          .format = wording_count },
        { "How long people waited",
          "From the moment at which each request was meant to start. The gap between the red line and the dashed one is the rehearsal's own delay.",
          { { "Median", BLUE },
            { "90th percentile", ORANGE },
            { "99th percentile", RED },
            { "The shop's part, 99th", GREY, .is_dashed = true } },
          .unit = MILLISECOND_US,
          .format = wording_duration },
        { "Bandwidth",
          "HTTP alone. Pictures, TLS and TCP come on top.",
          { { "Out of the shop", BLUE }, { "Into the shop", ORANGE } },
          .unit = BYTES_PER_MEGABIT,
          .format = wording_bandwidth },
    };
    for (Chart *chart = charts; chart < charts + COUNT_OF(charts); chart++) {
        for (size_t i = 0; i < SERIES_MAX; i++)
            chart->series[i].values = ARENA_NEW(html->arena, int64_t, measures->period_count);
    }
    fill_charts(&charts[0], &charts[1], &charts[2], measures);
    for (const Chart *chart = charts; chart < charts + COUNT_OF(charts); chart++)
        chart_write(html, chart,
                    (TimeAxis){ measures->period_count, measures->period_us, script->opens_us });
}

static void write_timings(Buffer *html, const Measures *measures)
{
    static const char *const names[TOPIC_COUNT] = {
        [TOPIC_FILE] = "Page files",         [TOPIC_PAGE_DATA] = "Page data",
        [TOPIC_SIGN_UP] = "Sign up and in",  [TOPIC_STATUS] = "Sale status",
        [TOPIC_BUY] = "Buy or enter",        [TOPIC_PLACE] = "Place in the draw",
        [TOPIC_ORDER] = "Order and payment", [TOPIC_BOT] = "Bots' flood",
    };
    static const double percents[] = { 50, 90, 99, 99.9, 100 };
    Arena *arena = html->arena;
    buffer_add_text(html,
                    "<section><h2>Waits by request</h2><p>The last two columns part the shop's"
                    " time from the rehearsal's.</p><div class=\"scrolls\" tabindex=\"0\">"
                    "<table><thead><tr><th>Request<th>Sent<th>Failed<th>Median<th>90th<th>99th"
                    "<th>99.9th<th>Longest<th>Shop, 99th<th>Rehearsal, 99th<tbody>");
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++) {
        const Timings *timings = &measures->topics[topic];
        if (!timings->whole.count)
            continue;
        buffer_printf(html, "\n<tr><th>%s<td>%s<td>%s", names[topic],
                      wording_count(arena, timings->whole.count),
                      wording_count(arena, measures->failures[topic]));
        for (size_t i = 0; i < COUNT_OF(percents); i++)
            buffer_printf(
                html, "<td>%s",
                wording_duration(arena, histogram_percentile_us(&timings->whole, percents[i])));
        buffer_printf(html, "<td>%s<td>%s",
                      wording_duration(arena, histogram_percentile_us(&timings->in_shop, 99)),
                      wording_duration(arena, histogram_percentile_us(&timings->own, 99)));
    }
    buffer_add_text(html, "</table></div></section>\n");
}

static void write_footer(Buffer *html, const Script *script, const ScratchShop *shop,
                         const Play *play)
{
    buffer_printf(
        html,
        "<footer>seckill " SECKILL_VERSION " at %s, with seed %" PRId64 ". %s people came "
        "late, and %s of them signed up. %s connections were opened, at most %s at once. "
        "Settings other than the defaults: ",
        clock_format(clock_now_ms() / SECOND_MS * SECOND_MS).text, script->seed,
        wording_count(html->arena, script->latecomers), wording_count(html->arena, play->signed_up),
        wording_count(html->arena, play->links.opened),
        wording_count(html->arena, play->links.most_open));
    write_text(html, shop->kept.len ? shop->kept.ptr : "none");
    buffer_add_text(html, ".</footer></html>\n");
}

Str report_make(Arena *arena, const Script *script, const ScratchShop *shop, const Play *play,
                const Findings *findings)
{
    Buffer html = { .arena = arena };
    buffer_printf(&html,
                  "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">"
                  "<title>Rehearsal: %s</title>\n<style>%s</style>\n",
                  findings->subject, REPORT_STYLE);
    write_verdict(&html, findings);
    write_list(&html, "What went badly", &findings->troubles);
    write_charts(&html, script, &play->measures);
    write_timings(&html, &play->measures);
    write_checks(&html, findings->checks);
    write_list(&html, "Limits of this rehearsal", &findings->caveats);
    write_footer(&html, script, shop, play);
    return buffer_str(&html);
}
