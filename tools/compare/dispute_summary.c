// The disputes of a comparison by state, with those that nothing explains first.
#include "compare/explain.h"
#include "compare/printing.h"
#include "support/numbers.h"

#include <inttypes.h>
#include <math.h>

// To four figures, and upwards, so that the printed margin is enough.
static double round_up(double margin)
{
    char text[NUMBER_ROOM];
    snprintf(text, sizeof text, "%.3e", margin);
    double rounded = strtod(text, NULL);
    return rounded >= margin ? rounded : rounded + pow(10, floor(log10(margin)) - 3);
}

static void print_dispute(const comparison *compared, const dispute *shown, FILE *out)
{
    int64_t first = shown->subject.frame;
    if (!shown->closed)
        fprintf(out, "      from frame %" PRId64 " on: ", first);
    else if (shown->last_frame == first)
        fprintf(out, "      in frame %" PRId64 ": ", first);
    else
        fprintf(out, "      in frames %" PRId64 " to %" PRId64 ": ", first, shown->last_frame);
    print_subjects(out, &compared->ids, &shown->subject);
    fprintf(out, ", linked only in the %s trace", trace_roles[shown->linked_in]);
    if (isinf(shown->widest))
        fputs(", while the scene lacks one's shape", out);
    else if (shown->measured)
        fprintf(out, shown->widest > 0 ? ", up to %.4g apart" : ", up to %.4g deep", fabs(shown->widest));
    fputc('\n', out);
}

static void print_heading(int64_t count, const char *words, FILE *out)
{
    char room[NUMBER_ROOM];
    fprintf(out, "  %s %s", with_commas((uint64_t)count, room), words);
}

static void print_least_margin(const comparison *compared, FILE *out)
{
    const dispute_totals *totals = &compared->disputes;
    int64_t left = totals->counts[UNEXPLAINED] + totals->counts[A_FRAME_APART];
    double least = fmax(totals->least_margins[UNEXPLAINED], totals->least_margins[A_FRAME_APART]);
    if (!compared->options->scene_name) {
        fputs("  With --scene, this says what margin would explain them.\n", out);
    } else if (left > totals->unforgivable) {
        fprintf(out, "  --margin %.4g is the least that would explain %s.\n", round_up(least),
                totals->unforgivable ? "those that the scene has shapes for" : "them all");
    }
}

void print_disputes(const comparison *compared, FILE *out)
{
    const dispute_totals *totals = &compared->disputes;
    if (!totals->counts[UNEXPLAINED] && !totals->counts[A_FRAME_APART] && !totals->counts[WITHIN_MARGIN])
        return;
    fputs("\nDifferences in links\n", out);
    print_heading(totals->counts[UNEXPLAINED], "unexplained", out);
    if (compared->traces[EXPECTED].one_sided) {
        fputs(", besides ", out);
        print_count(out, compared->traces[EXPECTED].one_sided, "begin");
        fputs(" told to one side only", out);
    }
    fputc('\n', out);
    for (int64_t i = 0; i < totals->counts[UNEXPLAINED] && i < MOST_DISPUTES_LISTED; i++)
        print_dispute(compared, &totals->listed[i], out);
    if (totals->counts[UNEXPLAINED] > MOST_DISPUTES_LISTED)
        fputs("      ...\n", out);

    print_heading(totals->counts[A_FRAME_APART], "a frame early or late", out);
    if (totals->counts[A_FRAME_APART])
        fprintf(out, " (the expected trace is early in %" PRId64 " and late in %" PRId64 ")",
                totals->late[ACTUAL], totals->late[EXPECTED]);
    fputc('\n', out);

    if (compared->options->margin >= 0) {
        print_heading(totals->counts[WITHIN_MARGIN], "explained by the margin", out);
        fprintf(out, " of %g", compared->options->margin);
        if (totals->counts[WITHIN_MARGIN])
            fprintf(out, " (the least for those is %.4g)", round_up(totals->least_margins[WITHIN_MARGIN]));
        fputc('\n', out);
    }
    print_least_margin(compared, out);
}
