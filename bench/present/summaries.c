#include "bench/present/summaries.h"

#include "bench/decide/tuning.h"
#include "bench/present/verdicts.h"
#include "bench/results/ratios.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define MEBIBYTE (1024.0 * 1024.0)

void write_machine(FILE *out, const machine *host, table_style style)
{
    char *line = format_text("Overlap %s (%s, %s, %s) on %u core%s of %s", host->version, host->build_type,
                             host->compiler, host->allocator, host->usable_cpus, plural(host->usable_cpus),
                             *host->cpu ? host->cpu : host->system);
    write_paragraph(out, style, line);
    free(line);
}

static double speed_against(const results *all, const result_row *row, const char *engine)
{
    const result_row *other = find_peer_row(all, row, engine);
    return other && other != row ? speed_over(row, other).times : NAN;
}

static void add_hash(table *grid, const char *heading, uint64_t hash)
{
    char digits[WORD_ROOM];
    snprintf(digits, sizeof digits, "%016" PRIx64, hash);
    add_text(grid, heading, digits);
}

static void add_frame_times(table *grid, const row_summary *summary)
{
    add_rounded(grid, "mean", summary->figures.mean_ms, "");
    add_number(grid, "95%", "±%.1f%%", 100 * summary->interval_ms / summary->figures.mean_ms);
    add_rounded(grid, "p50", summary->p50_ms, "");
    add_rounded(grid, "p99", summary->p99_ms, "");
    add_rounded(grid, "worst", summary->worst_ms, "");
    add_number(grid, "in frame", "%.0f", summary->worst_frame);
    add_rounded(grid, "CPU", summary->figures.cpu_ms, "");
    add_number(grid, "missed ticks", "%.1f%%", 100 * summary->figures.missed_ticks);
}

// A column of speeds for each of the other engines.
typedef struct versus {
    const char *engine;
    char heading[WORD_ROOM + sizeof "vs "];
} versus;

typedef ARRAY(versus) versus_list;

static void add_versus(versus_list *list, const char *engine)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].engine, engine) == 0)
            return;
    versus added = {.engine = engine};
    snprintf(added.heading, sizeof added.heading, "vs %s", engine);
    array_push(list, added);
}

static void list_other_engines(versus_list *list, const results *all)
{
    for (size_t i = 0; i < all->row_count; i++)
        if (strcmp(all->rows[i].engine, "overlap") != 0)
            add_versus(list, all->rows[i].engine);
}

static void write_times(FILE *out, const results *all, table_style style)
{
    table grid = {0};
    versus_list others = {0};
    list_other_engines(&others, all);
    for (const result_row *row = all->rows; row < all->rows + all->row_count; row++) {
        add_identity(&grid, row);
        add_frame_times(&grid, &row->summary);
        for (size_t i = 0; i < others.count; i++)
            add_rounded(&grid, others.items[i].heading, speed_against(all, row, others.items[i].engine), "x");
        end_row(&grid);
    }
    write_table(out, &grid, style, "Milliseconds a frame");
    array_free(&others);
}

static void write_work(FILE *out, const results *all, table_style style)
{
    table grid = {0};
    for (const result_row *row = all->rows; row < all->rows + all->row_count; row++) {
        double rate = row->summary.events_per_second;
        add_identity(&grid, row);
        add_number(&grid, "used", "%.0f",
                   row->threads_used != row->threads ? (double)row->threads_used : NAN);
        add_text(&grid, "kernel", row->kernel);
        add_rounded(&grid, "build ms", row->summary.figures.build_ms, "");
        add_rounded(&grid, "MiB", row->summary.figures.memory_bytes / MEBIBYTE, "");
        add_rounded(&grid, "events/s", rate / (rate < 1e6 ? 1e3 : 1e6), rate < 1e6 ? "k" : "M");
        add_number(&grid, "begins", "%.0f", (double)row->events.begins);
        add_number(&grid, "ends", "%.0f", (double)row->events.ends);
        add_number(&grid, "hits", "%.0f", row->events.hits > 0 ? (double)row->events.hits : NAN);
        add_number(&grid, "answers", "%.0f", row->events.answers > 0 ? (double)row->events.answers : NAN);
        add_number(&grid, "differ", "%.0f",
                   row->differing_answers > 0 ? (double)row->differing_answers : NAN);
        add_hash(&grid, "checksum", row->events.checksum);
        end_row(&grid);
    }
    write_table(out, &grid, style, "Build, memory and events");
}

static void write_phases(FILE *out, const results *all, table_style style)
{
    table grid = {0};
    for (const result_row *row = all->rows; row < all->rows + all->row_count; row++) {
        const figures *mean = &row->summary.figures;
        if (isnan(mean->phase_ms[PHASE_OTHER]))
            continue;
        add_identity(&grid, row);
        const char *format = mean->mean_ms < 0.1 ? "%.5f" : mean->mean_ms < 100 ? "%.3f" : "%.1f";
        for (int i = 0; i < PHASE_COUNT; i++)
            add_number(&grid, phase_names[i], format, mean->phase_ms[i]);
        add_number(&grid, "serial", "%.1f%%", 100 * mean->serial_fraction);
        add_number(&grid, "allocations", "%.2f", mean->allocations_per_frame);
        end_row(&grid);
    }
    write_table(out, &grid, style, "Phases, in milliseconds a frame");
}

static void write_calls(FILE *out, const results *all, table_style style)
{
    table grid = {0};
    for (const result_row *row = all->rows; row < all->rows + all->row_count; row++) {
        for (size_t i = 0; has_much_outside_phases(row) && i < row->call_count; i++) {
            const expense *call = &row->calls[i];
            add_identity(&grid, row);
            add_text(&grid, "call", call->name);
            add_rounded(&grid, "count", call->count > 0 ? call->count : NAN, "");
            add_rounded(&grid, "ms", call->ms, "");
            add_number(&grid, "share", "%.1f%%", 100 * call->ms / row->summary.figures.mean_ms);
            add_number(&grid, "serial", "%.0f%%", 100 * call->serial_ms / call->ms);
            end_row(&grid);
        }
    }
    write_table(out, &grid, style, "The costliest calls in a frame; overlap profile has more");
}

static void add_csv_figures(table *grid, const row_summary *summary)
{
    static const char *const phase_headings[PHASE_COUNT] = {"submit_ms", "sweep_ms", "publish_ms", "index_ms",
                                                            "query_ms",  "merge_ms", "other_ms"};
    const figures *mean = &summary->figures;
    add_number(grid, "mean_ms", "%.6g", mean->mean_ms);
    add_number(grid, "interval_ms", "%.6g", summary->interval_ms);
    add_number(grid, "p50_ms", "%.6g", summary->p50_ms);
    add_number(grid, "p99_ms", "%.6g", summary->p99_ms);
    add_number(grid, "worst_ms", "%.6g", summary->worst_ms);
    add_number(grid, "cpu_ms", "%.6g", mean->cpu_ms);
    add_number(grid, "build_ms", "%.6g", mean->build_ms);
    for (int i = 0; i < PHASE_COUNT; i++)
        add_number(grid, phase_headings[i], "%.6g", mean->phase_ms[i]);
    add_number(grid, "serial_fraction", "%.6g", mean->serial_fraction);
    add_number(grid, "allocations_per_frame", "%.6g", mean->allocations_per_frame);
    add_number(grid, "memory_bytes", "%.0f", mean->memory_bytes);
    add_number(grid, "events_per_second", "%.0f", summary->events_per_second);
}

static void write_csv(FILE *out, const results *all)
{
    table grid = {0};
    for (size_t i = 0; i < all->row_count; i++) {
        const result_row *row = &all->rows[i];
        add_text(&grid, "run_name", row->name);
        add_identity(&grid, row);
        add_number(&grid, "threads_used", "%.0f", row->threads_used);
        add_text(&grid, "kernel", row->kernel);
        add_number(&grid, "components", "%.0f", (double)row->components);
        add_number(&grid, "repetitions", "%.0f", (double)row->repetition_count);
        add_csv_figures(&grid, &row->summary);
        add_number(&grid, "begins", "%.0f", (double)row->events.begins);
        add_number(&grid, "ends", "%.0f", (double)row->events.ends);
        add_number(&grid, "hits", "%.0f", (double)row->events.hits);
        add_hash(&grid, "checksum", row->events.checksum);
        add_number(&grid, "vs_jolt", "%.6g", speed_against(all, row, "jolt"));
        add_number(&grid, "vs_bullet", "%.6g", speed_against(all, row, "bullet"));
        add_number(&grid, "baseline_ms", "%.6g", row->judged ? row->judgement.mean.before_ms : NAN);
        add_text(&grid, "verdict", row->judged ? outcome_names[outcome_of(&row->judgement)] : "");
        add_number(&grid, "change_low", "%.6g", row->judged ? row->judgement.mean.low : NAN);
        add_number(&grid, "change_high", "%.6g", row->judged ? row->judgement.mean.high : NAN);
        add_number(&grid, "missed_ticks", "%.6g", row->summary.figures.missed_ticks);
        end_row(&grid);
    }
    write_table(out, &grid, STYLE_CSV, NULL);
}

void write_summary(FILE *out, const results *measured, table_style style)
{
    if (style == STYLE_CSV) {
        write_csv(out, measured);
        return;
    }
    write_machine(out, &measured->machine, style);
    if (measured->comparison.paired) {
        char *line =
            format_text("Paired: %s against %s", measured->comparison.library, measured->comparison.against);
        write_paragraph(out, style, line);
        free(line);
    }
    write_times(out, measured, style);
    write_work(out, measured, style);
    write_phases(out, measured, style);
    write_calls(out, measured, style);
    if (measured->compared)
        write_verdicts(out, measured, style);
}

static void write_scaling(FILE *out, const results *all)
{
    const figures *alone = &all->rows[0].summary.figures;
    table grid = {0};
    for (const result_row *row = all->rows; row < all->rows + all->row_count; row++) {
        double speedup = speed_over(row, all->rows).times;
        add_number(&grid, "threads", "%.0f", row->threads);
        add_number(&grid, "used", "%.0f",
                   row->threads_used != row->threads ? (double)row->threads_used : NAN);
        add_frame_times(&grid, &row->summary);
        add_number(&grid, "speed-up", "%.2fx", speedup);
        add_number(&grid, "efficiency", "%.0f%%", 100 * speedup / row->threads);
        add_number(&grid, "CPU cost", "%.2fx", row->summary.figures.cpu_ms / alone->cpu_ms);
        add_text(&grid, "", row->threads == all->tuning.recommended_threads ? "<- recommended" : "");
        end_row(&grid);
    }
    char *title = all->tuning.instances > 1
                      ? format_text("Milliseconds a frame of %s, with %u worlds at once", all->rows[0].input,
                                    all->tuning.instances)
                      : format_text("Milliseconds a frame of %s", all->rows[0].input);
    write_table(out, &grid, STYLE_PLAIN, title);
    free(title);
}

static void write_projection(FILE *out, const results *all)
{
    const tuning *choice = &all->tuning;
    fprintf(out, "\nThe serial fraction of a one-thread frame measured %.1f%%.\n",
            100 * choice->serial_fraction);
    const result_row *most = &all->rows[all->row_count - 1];
    if (most != all->rows)
        fprintf(out, "That allows a speed-up of %.2fx on %u threads, which measured %.2fx.\n",
                amdahl_speedup(choice->serial_fraction, most->threads), most->threads,
                speed_over(most, all->rows).times);
    table grid = {0};
    for (size_t i = 0; i < choice->projection_count; i++) {
        const projection *each = &choice->projections[i];
        add_number(&grid, "cores", "%.0f", each->threads);
        add_rounded(&grid, "mean", all->rows[0].summary.figures.mean_ms / each->speedup, "");
        add_number(&grid, "speed-up", "%.2fx", each->speedup);
        end_row(&grid);
    }
    write_table(out, &grid, STYLE_PLAIN, "Projection by Amdahl's law: a ceiling, not a measurement");
}

void write_tuning_summary(FILE *out, const results *measured)
{
    const tuning *choice = &measured->tuning;
    write_machine(out, &measured->machine, STYLE_PLAIN);
    write_scaling(out, measured);
    write_calls(out, &(results){.rows = measured->rows, .row_count = 1}, STYLE_PLAIN);
    write_projection(out, measured);
    fprintf(out, "\nRecommended: %u thread%s%s. %s\n", choice->recommended_threads,
            plural(choice->recommended_threads), choice->instances > 1 ? " for each world" : "",
            choice->reason);
    fprintf(out, "%s on fresh runs: mean %.3g ms, p99 %.3g ms.%s\n",
            choice->confirmed ? "Confirmed" : "Not confirmed", choice->confirmed_mean_ms,
            choice->confirmed_p99_ms,
            choice->confirmed ? "" : " Try a quieter machine, or more --repetitions.");
}
