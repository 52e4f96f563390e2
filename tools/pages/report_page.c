// web/report/results.js describes the layout that this writes.
#include "pages/report_page.h"

#include "bench/decide/baseline.h"
#include "bench/present/verdicts.h"
#include "bench/present/warnings.h"
#include "bench/results/ratios.h"
#include "pages/page.h"

#include <math.h>
#include <string.h>

enum {
    MOST_FRAME_POINTS = 500
};

static json_t *figure(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static void set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, must_have(value));
}

static const repetition *typical_repetition(const result_row *row)
{
    const repetition *typical = &row->repetitions[0];
    for (size_t i = 1; i < row->repetition_count; i++)
        if (fabs(row->repetitions[i].figures.mean_ms - row->summary.median_ms) <
            fabs(typical->figures.mean_ms - row->summary.median_ms))
            typical = &row->repetitions[i];
    return typical;
}

// A long run is thinned to the worst of every few frames, so that no spike is lost.
static void set_frame_times(json_t *object, const repetition *run)
{
    size_t count = run->frame_ms ? run->frame_count : 0;
    size_t stride = count > MOST_FRAME_POINTS ? (count + MOST_FRAME_POINTS - 1) / MOST_FRAME_POINTS : 1;
    json_t *times = must_have(json_array());
    for (size_t first = 0; first < count; first += stride) {
        double worst = 0;
        for (size_t i = first; i < first + stride && i < count; i++)
            worst = fmax(worst, run->frame_ms[i]);
        json_array_append_new(times, figure(worst));
    }
    set(object, "frames", times);
    set(object, "frameStride", json_integer((json_int_t)stride));
}

static json_t *identity_json(const result_row *row)
{
    json_t *object = must_have(json_object());
    set(object, "input", page_text(row->input));
    set(object, "engine", page_text(row->engine));
    set(object, "options", page_text(row->options));
    set(object, "task", page_text(row->task));
    set(object, "threads", json_integer(row->threads));
    return object;
}

static json_t *speed_json(const result_row *row, size_t file, const results *in, const result_row *other)
{
    if (!other)
        return json_null();
    speed found = speed_over(row, other);
    return json_pack("{s:o,s:o,s:o,s:I,s:I}", "times", figure(found.times), "low", figure(found.low), "high",
                     figure(found.high), "file", (json_int_t)file, "row", (json_int_t)(other - in->rows));
}

static json_t *row_json(const results *files, size_t own, const result_row *row)
{
    const row_summary *summary = &row->summary;
    json_t *object = identity_json(row);
    size_t oldest;
    const result_row *origin = find_scaling_origin(files, own, row, &oldest);
    set(object, "speedUp", speed_json(row, oldest, &files[oldest], origin));
    set(object, "tunedSpeedUp", speed_json(row, own, &files[own], files[own].tuned ? files[own].rows : NULL));
    set(object, "speed", speed_json(row, own, &files[own], find_reference_row(&files[own], row)));
    set(object, "workload", page_text(row->workload));
    set(object, "kernel", page_text(row->kernel));
    set(object, "threadsUsed", json_integer(row->threads_used));
    set(object, "components", figure((double)row->components));
    set(object, "repetitions", json_integer((json_int_t)row->repetition_count));
    set(object, "mean", figure(summary->figures.mean_ms));
    set(object, "interval", figure(summary->interval_ms));
    set(object, "p50", figure(summary->p50_ms));
    set(object, "p99", figure(summary->p99_ms));
    set(object, "worst", figure(summary->worst_ms));
    set(object, "cpu", figure(summary->figures.cpu_ms));
    set(object, "build", figure(summary->figures.build_ms));
    set(object, "eventsPerSecond", figure(summary->events_per_second));
    set(object, "missedTicks", figure(summary->figures.missed_ticks));
    set(object, "memory", figure(summary->figures.memory_bytes));

    json_t *phases = must_have(json_array());
    for (int p = 0; p < PHASE_COUNT; p++)
        json_array_append_new(phases, figure(summary->figures.phase_ms[p]));
    set(object, "phases", phases);
    json_t *calls = must_have(json_array());
    for (size_t i = 0; has_much_outside_phases(row) && i < row->call_count; i++)
        json_array_append_new(calls,
                              json_pack("{s:o,s:o,s:o}", "name", page_text(row->calls[i].name), "count",
                                        figure(row->calls[i].count), "ms", figure(row->calls[i].ms)));
    set(object, "calls", calls);
    set_frame_times(object, typical_repetition(row));
    return object;
}

static json_t *tuning_json(const tuning *tuned)
{
    json_t *object = must_have(json_object());
    set(object, "threads", json_integer(tuned->recommended_threads));
    set(object, "instances", json_integer(tuned->instances));
    set(object, "reason", page_text(tuned->reason));
    set(object, "budget", figure(tuned->budget_ms));
    set(object, "meetsBudget", json_boolean(tuned->meets_budget));
    set(object, "confirmed", json_boolean(tuned->confirmed));
    set(object, "confirmedMean", figure(tuned->confirmed_mean_ms));
    set(object, "confirmedP99", figure(tuned->confirmed_p99_ms));
    set(object, "serialFraction", figure(tuned->serial_fraction));

    json_t *points = must_have(json_array());
    for (size_t i = 0; i < tuned->projection_count; i++)
        json_array_append_new(points, json_pack("{s:I,s:o}", "x", (json_int_t)tuned->projections[i].threads,
                                                "y", figure(tuned->projections[i].speedup)));
    set(object, "projection", points);
    return object;
}

static json_t *file_json(const results *files, size_t index, const char *name)
{
    const results *file = &files[index];
    const machine *host = &file->machine;
    json_t *object = must_have(json_object());
    set(object, "name", page_text(name));
    set(object, "date", page_text(host->date));
    set(object, "cpu", page_text(host->cpu));
    set(object, "cores", json_integer(host->usable_cpus ? host->usable_cpus : host->cpus));
    set(object, "system", page_text(host->system));
    set(object, "version", page_text(host->version));
    set(object, "compiler", page_text(host->compiler));
    set(object, "buildType", page_text(host->build_type));
    set(object, "allocator", page_text(host->allocator));
    set(object, "tuning", file->tuned ? tuning_json(&file->tuning) : json_null());

    json_t *rows = must_have(json_array());
    for (size_t i = 0; i < file->row_count; i++)
        json_array_append_new(rows, row_json(files, index, &file->rows[i]));
    set(object, "rows", rows);
    return object;
}

static const char *last_parts(const char *path, int count)
{
    const char *start = path + strlen(path);
    while (start > path && (start[-1] != '/' || --count > 0))
        start--;
    return start;
}

static const char *past_shared_folders(const char *path, const char *other)
{
    const char *start = path;
    for (size_t i = 0; path[i] && path[i] == other[i]; i++)
        if (path[i] == '/')
            start = path + i + 1;
    return start;
}

// Pages get passed around, and folders' names are private. So a file has only as many as tell it from the
// others, and a number if it is given twice.
static char *name_among(const char *const *paths, size_t count, size_t index)
{
    int parts = 1;
    size_t copies = 0, place = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_copy = strcmp(paths[i], paths[index]) == 0;
        copies += is_copy;
        place += is_copy && i <= index;
        while (!is_copy && strcmp(last_parts(paths[i], parts), last_parts(paths[index], parts)) == 0)
            parts++;
    }
    const char *name = last_parts(paths[index], parts);
    return copies > 1 ? format_text("%s (%zu)", name, place) : copy_text(name);
}

static json_t *change_json(const time_change *found)
{
    return json_pack("{s:o,s:o,s:o,s:o,s:o}", "before", figure(found->before_ms), "now",
                     figure(found->now_ms), "change", figure(found->change), "low", figure(found->low),
                     "high", figure(found->high));
}

static json_t *finding_json(const result_row *row)
{
    const judgement *found = &row->judgement;
    json_t *object = identity_json(row);
    set(object, "verdict", page_text(outcome_names[outcome_of(found)]));
    set(object, "gravity", json_integer(OUTCOME_COUNT - outcome_of(found)));
    set(object, "remark", page_text(found->remark));
    set(object, "eventsAgree", json_boolean(found->events_agree));
    set(object, "rounds", json_integer(found->rounds));
    set(object, "detectable", figure(found->detectable));
    set(object, "mean", change_json(&found->mean));
    set(object, "usual", change_json(&found->usual));
    set(object, "p99", change_json(&found->p99));
    return object;
}

static json_t *comparison_json(const results *judged, const char *name, const char *before)
{
    const comparison *compared = &judged->comparison;
    json_t *object = must_have(json_object());
    set(object, "paired", json_boolean(compared->paired));
    set(object, "file", page_text(name));
    set(object, "before", page_text(before));
    set(object, "library", page_text(past_shared_folders(compared->library, compared->against)));
    set(object, "limit", figure(compared->max_regression));
    set(object, "confidence", figure(compared->paired ? compared->confidence : BASELINE_CONFIDENCE));
    json_t *findings = must_have(json_array());
    row_list rows = list_judged_rows(judged);
    for (size_t i = 0; i < rows.count; i++)
        json_array_append_new(findings, finding_json(rows.items[i]));
    array_free(&rows);
    set(object, "findings", findings);
    return object;
}

// What `--against` or `--baseline` found when the file was made.
static json_t *own_comparison_json(const results *file, const char *name)
{
    const comparison *compared = &file->comparison;
    return comparison_json(file, name,
                           compared->paired ? past_shared_folders(compared->against, compared->library)
                                            : last_parts(compared->against, 1));
}

// Null if they have nothing in common. The rows are judged in a copy, which borrows their repetitions.
static json_t *compare_files(const results *files, const char *const *names, size_t before, size_t now)
{
    size_t count = files[now].row_count;
    results copy = {
        .rows = memcpy(allocate(count, sizeof *copy.rows), files[now].rows, count * sizeof *copy.rows),
        .row_count = count,
        .comparison = baseline_terms(&files[before], names[before], DEFAULT_MAX_REGRESSION)};
    json_t *object =
        judge_stored_rows(&copy, &files[before]) ? comparison_json(&copy, names[now], names[before]) : NULL;
    free(copy.rows);
    array_free(&copy.absent);
    return object;
}

// Each file is compared with the first that has any of the same rows.
static json_t *comparisons_json(const results *files, const char *const *names, size_t count)
{
    json_t *comparisons = must_have(json_array());
    for (size_t now = 0; now < count; now++) {
        if (files[now].compared)
            json_array_append_new(comparisons, own_comparison_json(&files[now], names[now]));
        json_t *with_earlier = NULL;
        for (size_t before = 0; !with_earlier && before < now; before++)
            with_earlier = compare_files(files, names, before, now);
        if (with_earlier)
            json_array_append_new(comparisons, with_earlier);
    }
    return comparisons;
}

static json_t *warnings_json(const results *files, const char *const *names, size_t count, bool has_verdicts)
{
    json_t *sentences = must_have(json_array());
    warnings found = find_warnings(files, names, count);
    for (size_t i = 0; i < found.count; i++)
        json_array_append_new(sentences, page_text(found.items[i]));
    free_warnings(&found);
    if (count > 1 && !has_verdicts)
        json_array_append_new(sentences,
                              page_text("No two files have a run with the same input, engine, threads, "
                                        "task and moves, so there is no verdict."));
    return sentences;
}

void write_report_page(const report *all, FILE *out)
{
    const results *files = all->files.items;
    size_t count = all->files.count;
    json_t *profiles = must_have(json_array());
    for (size_t i = 0; i < all->profiles.count; i++)
        json_array_append(profiles, all->profiles.items[i]);
    json_t *phases = must_have(json_array());
    for (int p = 0; p < PHASE_COUNT; p++)
        json_array_append_new(phases, page_text(phase_names[p]));
    char **owned = allocate(count, sizeof *owned);
    const char *const *names = (const char *const *)owned;
    json_t *listed = must_have(json_array());
    for (size_t i = 0; i < count; i++) {
        owned[i] = name_among(all->paths.items, count, i);
        json_array_append_new(listed, file_json(files, i, names[i]));
    }
    json_t *comparisons = comparisons_json(files, names, count);

    write_page_start(out, report_html);
    write_page_json(out, json_pack("{s:o,s:o,s:o,s:o,s:o}", "profiles", profiles, "phases", phases, "files",
                                   listed, "comparisons", comparisons, "warnings",
                                   warnings_json(files, names, count, json_array_size(comparisons) > 0)));
    write_page_end(out, report_html);
    for (size_t i = 0; i < count; i++)
        free(owned[i]);
    free((void *)owned);
}
