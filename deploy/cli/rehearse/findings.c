#include "rehearse/findings.h"

#include "rehearse/wording.h"

#include <stdio.h>
#include <sys/param.h>

/* At the 99th percentile. */
#define SLOW_SHOP_US (2 * SECOND_US)
#define LATE_REHEARSAL_US (250 * MILLISECOND_US)

enum { FAILED_PER_MILLE_MAX = 10, LINE_WIDTH = 96 };

typedef struct {
    Arena *arena;
    const Script *script;
    const Play *play;
    const Books *books;
} Evidence;

#define COUNT(number) wording_count(evidence.arena, number)
#define DURATION(us) wording_duration(evidence.arena, us)
#define TEXT(...) arena_printf(evidence.arena, __VA_ARGS__)
#define ADD(list, ...) (*BUFFER_PUSH(list, const char *) = TEXT(__VA_ARGS__))

static int64_t p99_us(const Histogram *histogram)
{
    return histogram_percentile_us(histogram, 99);
}

static const char *after_opening(Evidence evidence, int64_t instant_us)
{
    return instant_us ? DURATION(MAX(instant_us - evidence.script->opens_us, 0)) : "never";
}

static Figure figure_of_selling(Evidence evidence)
{
    const Play *play = evidence.play;
    const int64_t stock = evidence.script->stock, given = BUFFER_COUNT(&play->orders, SeenOrder);
    const char *detail = TEXT("%s orders, of which %s were paid, for %s units", COUNT(given),
                              COUNT(evidence.books->paid_orders), COUNT(stock));
    if (evidence.script->mode == MODE_DRAW)
        return (Figure){ "Time to draw", after_opening(evidence, play->drawn_us), detail };
    const SeenOrder *orders = BUFFER_ITEMS(&play->orders, SeenOrder);
    return (Figure){ "Time to sell out",
                     after_opening(evidence, given < stock ? 0 : orders[stock - 1].given_us),
                     detail };
}

static Figure figure_of_answers(Evidence evidence)
{
    const Play *play = evidence.play;
    return (Figure){ "Last buyer answered", after_opening(evidence, play->last_answer_us),
                     TEXT("after the opening; %s of %s people had an answer", COUNT(play->answered),
                          COUNT(evidence.script->buyers)) };
}

static Figure figure_of_waiting(Evidence evidence)
{
    const Timings *buys = &evidence.play->measures.topics[TOPIC_BUY];
    return (Figure){ "Wait after pressing", DURATION(p99_us(&buys->whole)),
                     TEXT("or less for 99 in 100; %s for half of them",
                          DURATION(histogram_percentile_us(&buys->whole, 50))) };
}

static Figure figure_of_bots(Evidence evidence)
{
    const Buffer *orders = &evidence.play->orders;
    int64_t paid = 0, by_bots = 0;
    for (size_t i = 0; i < BUFFER_COUNT(orders, SeenOrder); i++) {
        const SeenOrder *order = &BUFFER_ITEMS(orders, SeenOrder)[i];
        paid += order->state == ORDER_PAID;
        by_bots += order->state == ORDER_PAID && order->of_bot;
    }
    const int64_t bots = evidence.script->bots;
    return (Figure){ "Bots' share of the units", wording_share(evidence.arena, by_bots, paid),
                     TEXT("%s of %s; bots were %s of the crowd", COUNT(by_bots), COUNT(paid),
                          wording_share(evidence.arena, bots, bots + evidence.script->buyers)) };
}

static void add_peaks(Evidence evidence, Figure *load, Figure *bandwidth)
{
    const Measures *measures = &evidence.play->measures;
    int64_t replies = 0, out = 0, in = 0;
    for (const Period *period = measures->periods;
         period < measures->periods + measures->period_count; period++) {
        replies = MAX(replies, period_replies(period) * SECOND_US / measures->period_us);
        out = MAX(out, period->bytes_out * SECOND_US / measures->period_us);
        in = MAX(in, period->bytes_in * SECOND_US / measures->period_us);
    }
    *load = (Figure){ "Most replies a second", COUNT(replies),
                      TEXT("%s in all, and %s failed", COUNT(period_replies(&measures->total)),
                           COUNT(measures->total.replies[KIND_FAILED])) };
    *bandwidth = (Figure){ "Bandwidth needed", wording_bandwidth(evidence.arena, out),
                           TEXT("out, and %s in; a first visit is %s kB",
                                wording_bandwidth(evidence.arena, in),
                                COUNT(evidence.play->visit_bytes / 1000)) };
}

/* Returns whether they amount to a bad day. */
static bool add_troubles(Evidence evidence, Buffer *troubles)
{
    const Play *play = evidence.play;
    const Period *total = &play->measures.total;
    const int64_t unanswered = evidence.script->buyers - play->answered;
    const int64_t failed = total->replies[KIND_FAILED];
    const int64_t slow_us =
        MAX(p99_us(&total->timings.in_shop), p99_us(&play->measures.topics[TOPIC_BUY].in_shop));
    int64_t queued = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&play->orders, SeenOrder); i++)
        queued += BUFFER_ITEMS(&play->orders, SeenOrder)[i].state == ORDER_QUEUED;

    if (unanswered)
        ADD(troubles, "%s people gave up, or never learned whether they had a unit.",
            COUNT(unanswered));
    if (failed)
        ADD(troubles, "%s requests (%s) got a server error, or no reply within 10 s.",
            COUNT(failed), wording_share(evidence.arena, failed, period_replies(total)));
    if (slow_us > SLOW_SHOP_US)
        ADD(troubles, "The shop took %s or more over 1 request in 100.", DURATION(slow_us));
    if (queued)
        ADD(troubles, "%s orders had not been confirmed to their buyers by the end.",
            COUNT(queued));
    if (play->signed_up_in_time < evidence.script->sign_ups)
        ADD(troubles,
            "Only %s of %s last-minute sign-ups were done by the opening. Passwords are hashed with "
            "what the rush leaves of the processor, so ask people to sign up beforehand.",
            COUNT(play->signed_up_in_time), COUNT(evidence.script->sign_ups));

    const int64_t without_account = evidence.script->sign_ups - play->signed_up;
    return unanswered > without_account || queued || slow_us > SLOW_SHOP_US ||
           failed * 1000 > period_replies(total) * FAILED_PER_MILLE_MAX;
}

/* Returns whether the rehearsal fell so far behind that the shop had an easier day than planned. */
static bool add_caveats(Evidence evidence, const ScratchShop *shop, Buffer *caveats)
{
    const Play *play = evidence.play;
    const int64_t late_us = MAX(p99_us(&play->measures.total.timings.own),
                                p99_us(&play->measures.topics[TOPIC_BUY].own));
    if (late_us > LATE_REHEARSAL_US)
        ADD(caveats,
            "The rehearsal itself could not keep up: it held 1 request in 100 for %s or more, and 1 press in 100 for %s. So the waits are longer than the shop made them, and the load and the bandwidth are lower than on the day.",
            DURATION(p99_us(&play->measures.total.timings.own)),
            DURATION(p99_us(&play->measures.topics[TOPIC_BUY].own)));
    if (play->links.closed_for_room)
        ADD(caveats,
            "The limit on open files (ulimit -Hn) allowed %s connections at once, so %s were closed "
            "that browsers would have kept. The shop accepted more connections than it would on the "
            "day, and held fewer.",
            COUNT(play->links.limit), COUNT(play->links.closed_for_room));
    ADD(caveats,
        "The crowd was played on the shop's own machine, and took %s of processor time beside the shop's %s.",
        DURATION(play->own_cpu_us), DURATION(shop->cpu_us));
    if (shop->is_on_another_disk)
        ADD(caveats, "The scratch shop was on another file system than yours. TMPDIR chooses it.");
    if (shop->dropped.len)
        ADD(caveats, "These settings of yours were left at their defaults: %s.", shop->dropped.ptr);
    ADD(caveats, "Not played: TLS, a real network, product pictures, payment providers and mail.");
    return late_us > LATE_REHEARSAL_US;
}

Findings findings_make(Arena *arena, const Script *script, const ScratchShop *shop,
                       const Play *play, const Books *books)
{
    static const char *const verdicts[][2] = {
        [GRADE_GOOD] = { "Your shop would survive this sale.",
                         "It answered the crowd promptly, and stock and money add up." },
        [GRADE_UNSURE] = { "Your shop held, but this machine could not play the crowd at full speed.",
                           "It answered what was sent, and stock and money add up. The rehearsal was "
                           "the bottleneck, so the real rush would be sharper than this one." },
        [GRADE_STRUGGLED] = { "Your shop would struggle with this sale.",
                              "Stock and money add up, but people met errors or long waits." },
        [GRADE_BROKEN] = { "Do not hold this sale: the shop broke a promise.",
                           "No load should cause that. The checks say which." },
    };
    const Evidence evidence = { arena, script, play, books };
    Findings findings = {
        .subject = TEXT("%s buyers and %s bots, %s units, in a %s", COUNT(script->buyers),
                        COUNT(script->bots), COUNT(script->stock), sale_mode_names[script->mode]),
        .figures = { figure_of_selling(evidence), figure_of_answers(evidence),
                     figure_of_waiting(evidence), figure_of_bots(evidence) },
        .troubles = { .arena = arena },
        .caveats = { .arena = arena },
    };
    add_peaks(evidence, &findings.figures[FIGURE_COUNT - 2], &findings.figures[FIGURE_COUNT - 1]);
    const bool fell_behind = add_caveats(evidence, shop, &findings.caveats);
    if (fell_behind)
        findings.grade = GRADE_UNSURE;
    if (add_troubles(evidence, &findings.troubles))
        findings.grade = GRADE_STRUGGLED;
    if (checks_make(findings.checks, arena, script, play, books))
        findings.grade = GRADE_BROKEN;
    findings.headline = verdicts[findings.grade][0];
    findings.summary = verdicts[findings.grade][1];
    if (fell_behind && findings.grade == GRADE_STRUGGLED)
        findings.summary = TEXT(
            "%s The rehearsal competed with the shop for the processor, so the shop may do better with the machine to itself.",
            findings.summary);
    return findings;
}

static void print_wrapped(const char *bullet, const char *sentence)
{
    size_t column = (size_t)printf("%s", bullet);
    const size_t indent = column;
    for (Str rest = str_of(sentence); rest.len;) {
        const Str word = str_cut(&rest, ' ');
        if (column + word.len > LINE_WIDTH)
            column = (size_t)printf("\n%*s", (int)indent, "") - 1;
        column += (size_t)printf("%s%.*s", column > indent ? " " : "", (int)word.len, word.ptr);
    }
    putchar('\n');
}

static void print_list(const char *title, const Buffer *sentences)
{
    if (sentences->len)
        printf("\n%s\n", title);
    for (size_t i = 0; i < BUFFER_COUNT(sentences, const char *); i++)
        print_wrapped("  - ", BUFFER_ITEMS(sentences, const char *)[i]);
}

void findings_print(const Findings *findings)
{
    printf("\n%s\n", findings->headline);
    print_wrapped("", findings->summary);
    putchar('\n');
    for (const Figure *figure = findings->figures; figure < findings->figures + FIGURE_COUNT;
         figure++)
        printf("  %-25s%11s  %s\n", figure->label, figure->value, figure->detail);
    putchar('\n');
    for (const Check *check = findings->checks; check < findings->checks + CHECK_COUNT; check++) {
        if (check->breach)
            printf("  BROKEN  %s (%s)\n", check->promise, check->breach);
        else
            printf("  ok      %s\n", check->promise);
    }
    print_list("What went badly", &findings->troubles);
    print_list("Limits of this rehearsal", &findings->caveats);
}
