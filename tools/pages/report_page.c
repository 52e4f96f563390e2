// web/report/results.js describes the layout that this writes.
#include "pages/report_page.h"

#include "pages/page.h"
#include "support/memory.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_FRAME_POINTS = 500
};

static json_t *figure(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *hash(uint64_t value)
{
    return value ? json_sprintf("%016" PRIx64, value) : json_null();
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

static json_t *row_json(const result_row *row)
{
    const row_summary *summary = &row->summary;
    json_t *object = must_have(json_object());
    set(object, "input", page_text(row->input));
    set(object, "workload", page_text(row->workload));
    set(object, "engine", page_text(row->engine));
    set(object, "options", page_text(row->options));
    set(object, "kernel", page_text(row->kernel));
    set(object, "moves", page_text(row->moves));
    set(object, "task", page_text(row->task));
    set(object, "threads", json_integer(row->threads));
    set(object, "threadsUsed", json_integer(row->threads_used));
    set(object, "components", figure((double)row->components));
    set(object, "repetitions", json_integer((json_int_t)row->repetition_count));
    set(object, "digest", hash(row->input_digest));
    set(object, "checksum", hash(row->events.checksum));
    set(object, "mean", figure(summary->figures.mean_ms));
    set(object, "interval", figure(summary->interval_ms));
    set(object, "p50", figure(summary->p50_ms));
    set(object, "p99", figure(summary->p99_ms));
    set(object, "worst", figure(summary->worst_ms));
    set(object, "cpu", figure(summary->figures.cpu_ms));
    set(object, "build", figure(summary->figures.build_ms));
    set(object, "eventsPerSecond", figure(summary->events_per_second));
    set(object, "memory", figure(summary->figures.memory_bytes));

    json_t *phases = must_have(json_array());
    for (int p = 0; p < PHASE_COUNT; p++)
        json_array_append_new(phases, figure(summary->figures.phase_ms[p]));
    set(object, "phases", phases);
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

static json_t *file_json(const results *file, const char *path)
{
    const machine *host = &file->machine;
    json_t *object = must_have(json_object());
    set(object, "name", page_file_name(path));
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
        json_array_append_new(rows, row_json(&file->rows[i]));
    set(object, "rows", rows);
    return object;
}

void write_report_page(const results *files, const char *const *paths, size_t count, FILE *out)
{
    json_t *phases = must_have(json_array());
    for (int p = 0; p < PHASE_COUNT; p++)
        json_array_append_new(phases, page_text(phase_names[p]));
    json_t *listed = must_have(json_array());
    for (size_t i = 0; i < count; i++)
        json_array_append_new(listed, file_json(&files[i], paths[i]));

    write_page_start(out, report_html);
    write_page_json(out, json_pack("{s:o,s:o}", "phases", phases, "files", listed));
    write_page_end(out, report_html);
}
