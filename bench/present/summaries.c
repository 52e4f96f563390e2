#include "bench/present/summaries.h"

#include "bench/measure/session.h"

#include <inttypes.h>
#include <math.h>

#define MEBIBYTE (1024.0 * 1024.0)
#define NOISY_INTERVAL 0.1

static const char *const versus_headings[ENGINE_COUNT] = {NULL, "vs jolt", "vs bullet"};

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static void write_machine(FILE *out, const machine *host, table_style style)
{
    char *line = format_text("Overlap %s (%s, %s, %s) on %u core%s of %s", host->version, host->build_type,
                             host->compiler, host->allocator, host->usable_cpus, plural(host->usable_cpus),
                             *host->cpu ? host->cpu : host->system);
    write_paragraph(out, style, line);
    free(line);
}

static double speed_against(const results *all, const result_row *row, engine_kind peer)
{
    const result_row *other = find_peer_row(all, row, engine_names[peer]);
    return other && other != row ? other->summary.figures.mean_ms / row->summary.figures.mean_ms : NAN;
}

static void add_identity(table *grid, const result_row *row)
{
    add_text(grid, "input", row->input);
    add_text(grid, "engine", row->engine);
    add_text(grid, "options", row->options);
    add_number(grid, "threads", "%.0f", row->threads);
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
    add_rounded(grid, "CPU", summary->figures.cpu_ms, "");
}

static void write_times(FILE *out, const results *all, table_style style)
{
    table grid = {0};
    for (const result_row *row = all->rows; row < all->rows + all->row_count; row++) {
        add_identity(&grid, row);
        add_frame_times(&grid, &row->summary);
        for (engine_kind peer = ENGINE_JOLT; peer < ENGINE_COUNT; peer++)
            add_rounded(&grid, versus_headings[peer], speed_against(all, row, peer), "x");
        end_row(&grid);
    }
    write_table(out, &grid, style, "Milliseconds a frame");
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
        if (isnan(mean->serial_fraction))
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

static void add_judgement(table *grid, const result_row *row, const judgement *found)
{
    add_identity(grid, row);
    add_rounded(grid, "before", found->before_ms, "");
    add_rounded(grid, "now", found->now_ms, "");
    add_number(grid, "change", "%+.1f%%", 100 * (found->now_ms / found->before_ms - 1));
    add_number(grid, "drift", "%+.1f%%", 100 * (found->drift - 1));
    add_number(grid, "p", "%.4f", found->p);
    add_text(grid, "verdict", verdict_names[found->verdict]);
    add_text(grid, "remark", found->remark);
    end_row(grid);
}

static void write_judgements(FILE *out, const results *all, const comparison *against, table_style style)
{
    table grid = {0};
    for (size_t i = 0; i < all->row_count; i++)
        add_judgement(&grid, &all->rows[i], &against->judgements[i]);
    for (size_t i = 0; i < against->baseline->row_count; i++) {
        const result_row *row = &against->baseline->rows[i];
        const judgement absent = {
            VERDICT_UNMATCHED, "only in the baseline", row->summary.median_ms, NAN, NAN, NAN, 0};
        if (!find_row(all, row->name))
            add_judgement(&grid, row, &absent);
    }
    char *title =
        format_text("Against the baseline: median milliseconds, with a limit of %g%%", 100 * against->limit);
    write_table(out, &grid, style, title);
    free(title);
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

static void write_csv(FILE *out, const results *all, const comparison *against)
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
        add_number(&grid, "vs_jolt", "%.6g", speed_against(all, row, ENGINE_JOLT));
        add_number(&grid, "vs_bullet", "%.6g", speed_against(all, row, ENGINE_BULLET));
        add_number(&grid, "baseline_ms", "%.6g", against ? against->judgements[i].before_ms : NAN);
        add_text(&grid, "verdict", against ? verdict_names[against->judgements[i].verdict] : "");
        end_row(&grid);
    }
    write_table(out, &grid, STYLE_CSV, NULL);
}

void write_summary(FILE *out, const results *measured, const comparison *against, table_style style)
{
    if (style == STYLE_CSV) {
        write_csv(out, measured, against);
        return;
    }
    write_machine(out, &measured->machine, style);
    write_times(out, measured, style);
    write_work(out, measured, style);
    write_phases(out, measured, style);
    if (against)
        write_judgements(out, measured, against, style);
}

bool report_comparison(FILE *out, const results *measured, const comparison *against)
{
    size_t counts[VERDICT_SLOWER + 1] = {0};
    size_t untestable = 0;
    size_t other_events = 0;
    for (size_t i = 0; i < measured->row_count; i++) {
        const result_row *now = &measured->rows[i];
        const result_row *before = find_row(against->baseline, now->name);
        verdict found = against->judgements[i].verdict;
        counts[found]++;
        if (found == VERDICT_UNMATCHED)
            continue;
        untestable += found == VERDICT_INCONCLUSIVE &&
                      !can_be_significant(now->repetition_count, before->repetition_count);
        other_events += before->input_digest != 0 && before->events.checksum != now->events.checksum;
    }
    const char *cpu_before = against->baseline->machine.cpu;
    if (*cpu_before && strcmp(cpu_before, measured->machine.cpu) != 0)
        fputs("Warning: the baseline comes from another model of processor.\n", out);
    if (other_events > 0)
        fprintf(out, "Warning: %zu row%s had other events in the baseline.\n", other_events,
                plural(other_events));
    if (untestable > 0)
        fprintf(out,
                "Warning: %zu row%s had too few repetitions for a U test. Give both runs 4 or more; %d is "
                "advised.\n",
                untestable, plural(untestable), DEFAULT_REPETITIONS);
    fprintf(out, "Baseline: %zu slower, %zu faster, %zu unchanged, %zu inconclusive, %zu with no match.\n",
            counts[VERDICT_SLOWER], counts[VERDICT_FASTER], counts[VERDICT_UNCHANGED],
            counts[VERDICT_INCONCLUSIVE], counts[VERDICT_UNMATCHED]);
    return counts[VERDICT_SLOWER] > 0;
}

static void write_scaling(FILE *out, const results *all)
{
    const figures *alone = &all->rows[0].summary.figures;
    table grid = {0};
    for (const result_row *row = all->rows; row < all->rows + all->row_count; row++) {
        double speedup = alone->mean_ms / row->summary.figures.mean_ms;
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
    write_projection(out, measured);
    fprintf(out, "\nRecommended: %u thread%s%s. %s\n", choice->recommended_threads,
            plural(choice->recommended_threads), choice->instances > 1 ? " for each world" : "",
            choice->reason);
    fprintf(out, "%s on fresh runs: mean %.3g ms, p99 %.3g ms.%s\n",
            choice->confirmed ? "Confirmed" : "Not confirmed", choice->confirmed_mean_ms,
            choice->confirmed_p99_ms,
            choice->confirmed ? "" : " Try a quieter machine, or more --repetitions.");
}

void write_warnings(FILE *out, const results *measured)
{
    const machine *host = &measured->machine;
    size_t noisy = 0;
    uint32_t most_threads = 0;
    for (const result_row *row = measured->rows; row < measured->rows + measured->row_count; row++) {
        noisy += row->summary.interval_ms > NOISY_INTERVAL * row->summary.figures.mean_ms;
        most_threads = row->threads > most_threads ? row->threads : most_threads;
    }
    if (strcmp(host->build_type, "Debug") == 0 || strstr(host->build_type, "sanitize"))
        fprintf(out, "Warning: this is a %s build. Time a plain Release one.\n", host->build_type);
    if (most_threads > host->usable_cpus)
        fprintf(out, "Warning: %u threads shared %u core%s, so their times show crowding, not scaling.\n",
                most_threads, host->usable_cpus, plural(host->usable_cpus));
    if (noisy > 0)
        fprintf(out,
                "Warning: %zu of %zu means are uncertain by over %.0f%%. %s, or give more --repetitions.\n",
                noisy, measured->row_count, 100 * NOISY_INTERVAL,
                host->frequency_scaling ? "Fix the CPU's frequency" : "Stop other work");
}
