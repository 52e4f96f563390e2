#include "bench/present/verdicts.h"

#include <math.h>

const char *const outcome_names[OUTCOME_COUNT] = {"slower", "events differ", "inconclusive",
                                                  "faster", "unchanged",     "no match"};

outcome outcome_of(const judgement *found)
{
    static const outcome outcomes[VERDICT_COUNT] = {[VERDICT_UNMATCHED] = OUTCOME_UNMATCHED,
                                                    [VERDICT_INCONCLUSIVE] = OUTCOME_INCONCLUSIVE,
                                                    [VERDICT_UNCHANGED] = OUTCOME_UNCHANGED,
                                                    [VERDICT_FASTER] = OUTCOME_FASTER,
                                                    [VERDICT_SLOWER] = OUTCOME_SLOWER};
    return found->events_agree || found->verdict == VERDICT_SLOWER ? outcomes[found->verdict]
                                                                   : OUTCOME_OTHER_EVENTS;
}

row_list list_judged_rows(const results *measured)
{
    row_list listed = {0};
    for (size_t i = 0; i < measured->row_count; i++)
        if (measured->rows[i].judged)
            array_push(&listed, &measured->rows[i]);
    for (size_t i = 0; i < measured->absent.count; i++)
        array_push(&listed, &measured->absent.items[i]);
    return listed;
}

void add_identity(table *grid, const result_row *row)
{
    add_text(grid, "input", row->input);
    add_text(grid, "engine", row->engine);
    add_text(grid, "options", row->options);
    add_number(grid, "threads", "%.0f", row->threads);
}

static void add_change(table *grid, const char *heading, const time_change *found)
{
    char interval[WORD_ROOM] = "";
    if (isfinite(found->low) && isfinite(found->high))
        snprintf(interval, sizeof interval, "%+.1f%% to %+.1f%%", 100 * found->low, 100 * found->high);
    add_number(grid, heading, "%+.1f%%", 100 * found->change);
    add_text(grid, "interval", interval);
}

static void add_judgement(table *grid, const result_row *row)
{
    const judgement *found = &row->judgement;
    add_identity(grid, row);
    add_rounded(grid, "before", found->mean.before_ms, "");
    add_rounded(grid, "now", found->mean.now_ms, "");
    add_change(grid, "change", &found->mean);
    add_change(grid, "usual frame", &found->usual);
    add_change(grid, "p99", &found->p99);
    add_number(grid, "rounds", "%.0f", found->rounds > 0 ? (double)found->rounds : NAN);
    add_text(grid, "events", found->events_agree ? found->rounds > 0 ? "agree" : "" : "differ");
    add_text(grid, "verdict", outcome_names[outcome_of(found)]);
    add_number(grid, "detects", "%+.1f%%",
               outcome_of(found) == OUTCOME_INCONCLUSIVE ? 100 * found->detectable : NAN);
    add_text(grid, "remark", found->remark);
    end_row(grid);
}

void write_verdicts(FILE *out, const results *measured, table_style style)
{
    const comparison *compared = &measured->comparison;
    table grid = {0};
    row_list judged = list_judged_rows(measured);
    for (size_t i = 0; i < judged.count; i++)
        add_judgement(&grid, judged.items[i]);
    array_free(&judged);
    char *title =
        compared->paired
            ? format_text("Against the old build: mean milliseconds, with a limit of %g%% and %g%% intervals",
                          100 * compared->max_regression, 100 * compared->confidence)
            : format_text("Against the baseline: median milliseconds, with a limit of %g%%",
                          100 * compared->max_regression);
    write_table(out, &grid, style, title);
    free(title);
}

static void explain_inconclusive(FILE *out, const result_row *row, bool paired)
{
    const judgement *found = &row->judgement;
    fprintf(out, "Inconclusive: %s: %s. ", row->name, found->remark);
    if (isfinite(found->detectable))
        fprintf(out, "It could have detected a slowdown of about %.1f%% or more. ", 100 * found->detectable);
    else
        fputs("It could have detected no slowdown of any size. ", out);
    fputs(paired ? "Give a longer --time-limit, or stop other work.\n"
                 : "Compare the two builds with --against, or give more --repetitions.\n",
          out);
}

unsigned report_verdicts(FILE *out, const results *measured)
{
    bool paired = measured->comparison.paired;
    size_t counts[OUTCOME_COUNT] = {0};
    unsigned given = 0;
    row_list judged = list_judged_rows(measured);
    for (size_t i = 0; i < judged.count; i++) {
        const judgement *found = &judged.items[i]->judgement;
        counts[outcome_of(found)]++;
        given |= 1U << found->verdict;
        if (outcome_of(found) == OUTCOME_INCONCLUSIVE)
            explain_inconclusive(out, judged.items[i], paired);
    }
    array_free(&judged);
    fprintf(out, "%s: %zu slower, %zu faster, %zu unchanged, %zu inconclusive, %zu with no match",
            paired ? "Paired" : "Baseline", counts[OUTCOME_SLOWER], counts[OUTCOME_FASTER],
            counts[OUTCOME_UNCHANGED], counts[OUTCOME_INCONCLUSIVE], counts[OUTCOME_UNMATCHED]);
    if (counts[OUTCOME_OTHER_EVENTS] > 0)
        fprintf(out, ", %zu whose events differ", counts[OUTCOME_OTHER_EVENTS]);
    fputs(".\n", out);
    return given;
}
