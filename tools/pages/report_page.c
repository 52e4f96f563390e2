// web/report/results.js describes the layout that this writes.
#include "pages/report_page.h"

#include "bench/decide/baseline.h"
#include "bench/present/warnings.h"
#include "pages/page.h"
#include "support/id_table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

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
    set(object, "frameCount", json_integer((json_int_t)count));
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
    set(object, "seed", json_sprintf("%" PRIu64, row->seed));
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
    set(object, "missedTicks", figure(summary->figures.missed_ticks));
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

static json_t *file_json(const results *file, json_t *name)
{
    const machine *host = &file->machine;
    json_t *object = must_have(json_object());
    set(object, "name", name);
    set(object, "date", page_text(host->date));
    set(object, "cpu", page_text(host->cpu));
    set(object, "cores", json_integer(host->usable_cpus ? host->usable_cpus : host->cpus));
    set(object, "system", page_text(host->system));
    set(object, "version", page_text(host->version));
    set(object, "compiler", page_text(host->compiler));
    set(object, "buildType", page_text(host->build_type));
    set(object, "allocator", page_text(host->allocator));
    set(object, "tuning", file->tuned ? tuning_json(&file->tuning) : json_null());

    warnings found = find_warnings(file);
    json_t *sentences = must_have(json_array());
    for (size_t i = 0; i < found.count; i++)
        json_array_append_new(sentences, page_text(found.text[i]));
    set(object, "warnings", sentences);

    json_t *rows = must_have(json_array());
    for (size_t i = 0; i < file->row_count; i++)
        json_array_append_new(rows, row_json(&file->rows[i]));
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

// Files of one name are told apart by the folders that they are in.
static json_t *name_among(const char *const *paths, size_t count, size_t index)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(paths[i], paths[index]) != 0 &&
            strcmp(last_parts(paths[i], 1), last_parts(paths[index], 1)) == 0)
            return page_text(last_parts(paths[index], 2));
    return page_file_name(paths[index]);
}

static json_t *change_json(const time_change *found)
{
    return json_pack("{s:o,s:o,s:o,s:o,s:o}", "before", figure(found->before_ms), "now",
                     figure(found->now_ms), "change", figure(found->change), "low", figure(found->low),
                     "high", figure(found->high));
}

static void add_judgement(json_t *list, size_t file, size_t row, const judgement *found)
{
    json_t *object = must_have(json_object());
    set(object, "file", json_integer((json_int_t)file));
    set(object, "row", json_integer((json_int_t)row));
    set(object, "verdict", page_text(verdict_names[found->verdict]));
    set(object, "remark", page_text(found->remark));
    set(object, "eventsAgree", json_boolean(found->events_agree));
    set(object, "rounds", json_integer(found->rounds));
    set(object, "detectable", figure(found->detectable));
    set(object, "mean", change_json(&found->mean));
    set(object, "p99", change_json(&found->p99));
    json_array_append_new(list, object);
}

// Returns its list of judgements. `before` is the index of a file, or a name.
static json_t *add_comparison(json_t *comparisons, const comparison *compared, size_t file, json_t *before)
{
    json_t *object = must_have(json_object());
    json_t *judgements = json_array();
    set(object, "paired", json_boolean(compared->paired));
    set(object, "file", json_integer((json_int_t)file));
    set(object, "before", before);
    set(object, "library", page_text(past_shared_folders(compared->library, compared->against)));
    set(object, "limit", figure(compared->max_regression));
    set(object, "confidence", figure(compared->confidence));
    set(object, "judgements", judgements);
    json_array_append_new(comparisons, object);
    return judgements;
}

// What `--against` or `--baseline` found when the file was made.
static void add_own_comparison(json_t *comparisons, const results *file, size_t index)
{
    const comparison *compared = &file->comparison;
    const char *before = compared->paired ? past_shared_folders(compared->against, compared->library)
                                          : last_parts(compared->against, 1);
    json_t *judgements = add_comparison(comparisons, compared, index, page_text(before));
    for (size_t i = 0; i < file->row_count; i++)
        if (file->rows[i].judged)
            add_judgement(judgements, index, i, &file->rows[i].judgement);
}

// The row of the same name, or null. `names` numbers the file's rows.
static const result_row *find_namesake(const results *file, const id_table *names, const result_row *row)
{
    uint32_t index = id_table_find(names, row->name, strlen(row->name));
    return index == ID_NONE ? NULL : &file->rows[index];
}

// Returns false, and adds nothing, if they have no row in common.
static bool compare_files(json_t *comparisons, const results *files, const id_table *names, size_t before,
                          size_t now)
{
    bool related = false;
    for (size_t i = 0; i < files[now].row_count; i++)
        related |= find_namesake(&files[before], &names[before], &files[now].rows[i]) != NULL;
    if (!related)
        return false;

    const comparison compared = {.max_regression = DEFAULT_MAX_REGRESSION,
                                 .confidence = NAN,
                                 .baseline_load = files[before].machine.other_load};
    json_t *judgements = add_comparison(comparisons, &compared, now, json_integer((json_int_t)before));
    for (size_t i = 0; i < files[now].row_count; i++) {
        const result_row *row = &files[now].rows[i];
        const result_row *namesake = find_namesake(&files[before], &names[before], row);
        judgement found = judge_row(row, namesake, &compared);
        if (!namesake)
            set_remark(&found, "only in the later file");
        add_judgement(judgements, now, i, &found);
    }
    for (size_t i = 0; i < files[before].row_count; i++) {
        judgement absent = blank_judgement();
        absent.mean.before_ms = files[before].rows[i].summary.median_ms;
        set_remark(&absent, "only in the earlier file");
        if (!find_namesake(&files[now], &names[now], &files[before].rows[i]))
            add_judgement(judgements, before, i, &absent);
    }
    return true;
}

// Each file is compared with the first that has any of the same rows.
static json_t *comparisons_json(const results *files, size_t count)
{
    json_t *comparisons = must_have(json_array());
    id_table *names = allocate(count, sizeof *names);
    for (size_t now = 0; now < count; now++) {
        for (size_t i = 0; i < files[now].row_count; i++)
            id_table_add(&names[now], files[now].rows[i].name, strlen(files[now].rows[i].name));
        if (files[now].compared)
            add_own_comparison(comparisons, &files[now], now);
        for (size_t before = 0; before < now; before++)
            if (compare_files(comparisons, files, names, before, now))
                break;
    }
    for (size_t i = 0; i < count; i++)
        id_table_free(&names[i]);
    free(names);
    return comparisons;
}

void write_report_page(const results *files, const char *const *paths, size_t count, FILE *out)
{
    json_t *phases = must_have(json_array());
    for (int p = 0; p < PHASE_COUNT; p++)
        json_array_append_new(phases, page_text(phase_names[p]));
    json_t *listed = must_have(json_array());
    for (size_t i = 0; i < count; i++)
        json_array_append_new(listed, file_json(&files[i], name_among(paths, count, i)));

    write_page_start(out, report_html);
    write_page_json(out, json_pack("{s:o,s:o,s:o}", "phases", phases, "files", listed, "comparisons",
                                   comparisons_json(files, count)));
    write_page_end(out, report_html);
}
