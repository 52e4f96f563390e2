#include "bench/present/verdicts.h"

#include "bench/decide/baseline.h"

#include <math.h>

void add_identity(table *grid, const result_row *row)
{
    add_text(grid, "input", row->input);
    add_text(grid, "engine", row->engine);
    add_text(grid, "options", row->options);
    add_number(grid, "threads", "%.0f", row->threads);
}

const char *verdict_text(verdict found)
{
    return found == VERDICT_UNMATCHED ? "no match" : verdict_names[found];
}

static void add_change(table *grid, const char *heading, const time_change *found)
{
    char interval[WORD_ROOM] = "";
    if (isfinite(found->low) && isfinite(found->high))
        snprintf(interval, sizeof interval, "%+.1f%% to %+.1f%%", 100 * found->low, 100 * found->high);
    add_number(grid, heading, "%+.1f%%", 100 * found->change);
    add_text(grid, "interval", interval);
}

static void add_judgement(table *grid, const result_row *row, const judgement *found)
{
    add_identity(grid, row);
    add_rounded(grid, "before", found->mean.before_ms, "");
    add_rounded(grid, "now", found->mean.now_ms, "");
    add_change(grid, "change", &found->mean);
    add_change(grid, "usual frame", &found->usual);
    add_change(grid, "p99", &found->p99);
    add_number(grid, "rounds", "%.0f", found->rounds > 0 ? (double)found->rounds : NAN);
    add_text(grid, "events", found->events_agree ? found->rounds > 0 ? "agree" : "" : "differ");
    add_text(grid, "verdict", verdict_text(found->verdict));
    add_number(grid, "detects", "%+.1f%%",
               found->verdict == VERDICT_INCONCLUSIVE ? 100 * found->detectable : NAN);
    add_text(grid, "remark", found->remark);
    end_row(grid);
}

void write_verdicts(FILE *out, const results *measured, const results *baseline, table_style style)
{
    const comparison *compared = &measured->comparison;
    table grid = {0};
    for (const result_row *row = measured->rows; row < measured->rows + measured->row_count; row++)
        if (row->judged)
            add_judgement(&grid, row, &row->judgement);
    for (size_t i = 0; baseline && i < baseline->row_count; i++) {
        judgement absent = blank_judgement();
        absent.mean.before_ms = baseline->rows[i].summary.median_ms;
        set_remark(&absent, "only in the baseline");
        if (!find_row(measured, baseline->rows[i].name))
            add_judgement(&grid, &baseline->rows[i], &absent);
    }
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

static void warn_of_baseline(FILE *out, const results *measured, const results *baseline)
{
    size_t other_events = 0;
    for (size_t i = 0; i < measured->row_count; i++)
        other_events += !measured->rows[i].judgement.events_agree;
    if (*baseline->machine.cpu && strcmp(baseline->machine.cpu, measured->machine.cpu) != 0)
        fputs("Warning: The baseline comes from another model of processor.\n", out);
    if (was_busy(baseline->machine.other_load))
        fputs("Warning: The baseline was made on a busy machine, so it may hide a slowdown. Use --against.\n",
              out);
    if (other_events > 0)
        fprintf(out, "Warning: %zu row%s had other events in the baseline.\n", other_events,
                plural(other_events));
}

unsigned report_verdicts(FILE *out, const results *measured, const results *baseline)
{
    size_t counts[VERDICT_COUNT] = {0};
    if (baseline)
        warn_of_baseline(out, measured, baseline);
    for (const result_row *row = measured->rows; row < measured->rows + measured->row_count; row++) {
        counts[row->judgement.verdict] += row->judged;
        if (row->judged && row->judgement.verdict == VERDICT_INCONCLUSIVE)
            explain_inconclusive(out, row, !baseline);
    }
    for (size_t i = 0; baseline && i < baseline->row_count; i++)
        counts[VERDICT_UNMATCHED] += !find_row(measured, baseline->rows[i].name);
    fprintf(out, "%s: %zu slower, %zu faster, %zu unchanged, %zu inconclusive, %zu with no match.\n",
            baseline ? "Baseline" : "Paired", counts[VERDICT_SLOWER], counts[VERDICT_FASTER],
            counts[VERDICT_UNCHANGED], counts[VERDICT_INCONCLUSIVE], counts[VERDICT_UNMATCHED]);

    unsigned given = 0;
    for (verdict each = 0; each < VERDICT_COUNT; each++)
        given |= (unsigned)(counts[each] > 0) << each;
    return given;
}
