#include "bench/results/results.h"

#include "bench/results/json_file.h"
#include "support/id_table.h"
#include "support/numbers.h"
#include "support/text.h"

#include <math.h>
#include <string.h>

// Sums, squares and ratios of numbers within these bounds stay finite.
#define LARGEST_FIGURE 1e18
#define SHORTEST_FRAME_MS 1e-12

enum {
    MAX_ROWS = 100000
};

// Reads an object's keys, all optional, and remembers the first mistake.
typedef struct fields {
    const json_t *object;
    problem *why;
    bool ok;
} fields;

static void refuse(fields *from, const char *key, const char *wanted)
{
    if (from->ok)
        from->ok = fail(from->why, "\"%s\" must be %s", key, wanted);
}

static const json_t *field(const fields *from, const char *key)
{
    const json_t *value = json_object_get(from->object, key);
    return json_is_null(value) ? NULL : value;
}

static double checked_number(fields *from, const char *key, const json_t *value, double most)
{
    if (!value)
        return NAN;
    double number = json_number_value(value);
    if (json_is_number(value) && number >= 0 && number <= most)
        return number;
    char wanted[WORD_ROOM];
    snprintf(wanted, sizeof wanted, "a number from 0 to %g", most);
    refuse(from, key, wanted);
    return NAN;
}

static double number_field(fields *from, const char *key)
{
    return checked_number(from, key, field(from, key), LARGEST_FIGURE);
}

static uint64_t count_field(fields *from, const char *key, double most)
{
    double number = checked_number(from, key, field(from, key), most);
    return isnan(number) ? 0 : (uint64_t)number;
}

static uint32_t small_count_field(fields *from, const char *key)
{
    return (uint32_t)count_field(from, key, INT32_MAX);
}

// Leaves `room` alone if the key is absent.
static void text_field(fields *from, const char *key, char *room, size_t size)
{
    const json_t *value = field(from, key);
    if (json_is_string(value) && json_string_length(value) < size) {
        memcpy(room, json_string_value(value), json_string_length(value) + 1);
    } else if (value) {
        char wanted[WORD_ROOM];
        snprintf(wanted, sizeof wanted, "text of at most %zu bytes", size - 1);
        refuse(from, key, wanted);
    }
}

#define TEXT_FIELD(from, key, room) text_field(from, key, room, sizeof(room))

static uint64_t spelt_field(fields *from, const char *key, int base)
{
    char digits[NUMBER_ROOM] = "0";
    TEXT_FIELD(from, key, digits);
    char *end = NULL;
    uint64_t value = strtoull(digits, &end, base);
    if (*end)
        refuse(from, key, base == 16 ? "hexadecimal digits" : "decimal digits");
    return value;
}

static const json_t *array_field(fields *from, const char *key)
{
    const json_t *value = field(from, key);
    if (value && !json_is_array(value))
        refuse(from, key, "an array");
    return value;
}

static bool read_context(const json_t *context, machine *host, problem *why)
{
    // Other tools' contexts have versions of their own.
    if (json_object_get(context, "format") &&
        !check_json_format(context, RESULTS_FORMAT, RESULTS_VERSION, why))
        return false;
    fields from = {context, why, true};
    TEXT_FIELD(&from, "date", host->date);
    TEXT_FIELD(&from, "host_name", host->host);
    TEXT_FIELD(&from, "cpu", host->cpu);
    TEXT_FIELD(&from, "system", host->system);
    TEXT_FIELD(&from, "overlap_version", host->version);
    TEXT_FIELD(&from, "compiler", host->compiler);
    TEXT_FIELD(&from, "build_type", host->build_type);
    TEXT_FIELD(&from, "allocator", host->allocator);
    host->cpus = small_count_field(&from, "num_cpus");
    host->usable_cpus = small_count_field(&from, "usable_cpus");
    host->mhz = number_field(&from, "mhz_per_cpu");
    host->other_load = number_field(&from, "other_load");
    host->frequency_scaling = json_is_true(field(&from, "cpu_scaling_enabled"));
    const json_t *load = array_field(&from, "load_avg");
    for (size_t i = 0; i < COUNT_OF(host->load); i++)
        host->load[i] = checked_number(&from, "load_avg", json_array_get(load, i), LARGEST_FIGURE);

    const json_t *caches = array_field(&from, "caches");
    for (size_t i = 0; i < json_array_size(caches) && i < MAX_CACHES; i++) {
        cpu_cache *cache = &host->caches[host->cache_count++];
        from.object = json_array_get(caches, i);
        TEXT_FIELD(&from, "type", cache->type);
        cache->level = (int)small_count_field(&from, "level");
        cache->bytes = (int)small_count_field(&from, "size");
        cache->sharing = (int)small_count_field(&from, "num_sharing");
    }
    return from.ok;
}

static bool read_tuning(const json_t *object, tuning *tuned, problem *why)
{
    fields from = {object, why, true};
    tuned->recommended_threads = small_count_field(&from, "recommended_threads");
    if (tuned->recommended_threads == 0)
        refuse(&from, "recommended_threads", "at least 1");
    tuned->instances = small_count_field(&from, "instances");
    TEXT_FIELD(&from, "reason", tuned->reason);
    tuned->budget_ms = number_field(&from, "budget_ms");
    tuned->meets_budget = !json_is_false(field(&from, "meets_budget"));
    tuned->confirmed = json_is_true(field(&from, "confirmed"));
    tuned->confirmed_mean_ms = number_field(&from, "confirmed_mean_ms");
    tuned->confirmed_p99_ms = number_field(&from, "confirmed_p99_ms");
    tuned->serial_fraction = number_field(&from, "serial_fraction");
    const json_t *projected = array_field(&from, "projection");
    for (size_t i = 0; i < json_array_size(projected) && i < MAX_PROJECTIONS; i++) {
        projection *each = &tuned->projections[tuned->projection_count++];
        from.object = json_array_get(projected, i);
        each->threads = small_count_field(&from, "threads");
        each->speedup = number_field(&from, "speedup");
    }
    return from.ok;
}

// Takes what it can from "INPUT/ENGINE/threads:N/OPTIONS", for entries that say no more.
static void split_run_name(result_row *row)
{
    int input_length = (int)strcspn(row->name, "/");
    const char *engine = row->name + input_length + (row->name[input_length] == '/');
    int engine_length = (int)strcspn(engine, "/");
    const char *threads = strstr(engine, "/threads:");
    const char *options = threads ? strchr(threads + 1, '/') : NULL;
    if (input_length < LABEL_ROOM)
        memcpy(row->input, row->name, (size_t)input_length);
    if (engine_length < WORD_ROOM)
        memcpy(row->engine, engine, (size_t)engine_length);
    if (options && strlen(options) <= LABEL_ROOM)
        memcpy(row->options, options + 1, strlen(options));
    unsigned long count = threads ? strtoul(threads + strlen("/threads:"), NULL, 10) : 1;
    row->threads = count >= 1 && count <= INT32_MAX ? (uint32_t)count : 1;
}

static void read_identity(fields *from, result_row *row)
{
    split_run_name(row);
    snprintf(row->moves, sizeof row->moves, "as-written");
    snprintf(row->task, sizeof row->task, "step");
    TEXT_FIELD(from, "input", row->input);
    TEXT_FIELD(from, "workload", row->workload);
    TEXT_FIELD(from, "engine", row->engine);
    TEXT_FIELD(from, "kernel", row->kernel);
    TEXT_FIELD(from, "moves", row->moves);
    TEXT_FIELD(from, "task", row->task);
    row->threads_used = small_count_field(from, "threads_used");
    row->components = count_field(from, "components", LARGEST_FIGURE);
    row->seed = spelt_field(from, "seed", 10);
    row->input_digest = spelt_field(from, "input_digest", 16);
    row->events.begins = count_field(from, "begins", LARGEST_FIGURE);
    row->events.ends = count_field(from, "ends", LARGEST_FIGURE);
    row->events.hits = count_field(from, "hits", LARGEST_FIGURE);
    row->events.checksum = spelt_field(from, "checksum", 16);
    row->events.answers = count_field(from, "answers", LARGEST_FIGURE);
    row->events.answer_checksum = spelt_field(from, "answer_checksum", 16);
    row->differing_answers = count_field(from, "differing_answers", LARGEST_FIGURE);
    row->disagrees = json_is_true(field(from, "disagrees"));
}

static double milliseconds_per_unit(fields *from)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    static const double milliseconds[] = {1e-6, 1e-3, 1, 1e3};
    const char *unit = json_string_value(field(from, "time_unit"));
    int index = unit ? find_word(unit, units, COUNT_OF(units)) : -1;
    if (index < 0)
        refuse(from, "time_unit", "ns, us, ms or s");
    return index < 0 ? 1 : milliseconds[index];
}

static repetition read_repetition(fields *from)
{
    double unit = milliseconds_per_unit(from);
    repetition read = {.frame_count = count_field(from, "iterations", LARGEST_FIGURE)};
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        *figure_in(&read.figures, i) =
            number_field(from, figure_keys[i].key) * (figure_keys[i].is_time ? unit : 1);
    if (!(read.figures.mean_ms >= SHORTEST_FRAME_MS))
        refuse(from, "real_time", "a number above 0");

    read.knows_worst_frame = json_is_integer(field(from, "worst_frame"));
    read.worst_frame = json_integer_value(field(from, "worst_frame"));
    const json_t *frames = array_field(from, "frame_times");
    if (json_array_size(frames) > 0) {
        read.frame_count = json_array_size(frames);
        read.frame_ms = allocate(read.frame_count, sizeof *read.frame_ms);
        for (size_t i = 0; i < read.frame_count; i++)
            read.frame_ms[i] =
                unit * checked_number(from, "frame_times", json_array_get(frames, i), LARGEST_FIGURE);
    }
    return read;
}

static void read_calls(fields *from, result_row *row)
{
    double unit = milliseconds_per_unit(from);
    const json_t *calls = array_field(from, "calls");
    for (row->call_count = 0;
         row->call_count < json_array_size(calls) && row->call_count < MAX_LISTED_CALLS;) {
        from->object = json_array_get(calls, row->call_count);
        expense *call = &row->calls[row->call_count++];
        TEXT_FIELD(from, "name", call->name);
        call->count = number_field(from, "count");
        call->ms = unit * number_field(from, "time");
        call->serial_ms = unit * number_field(from, "serial_time");
    }
}

static bool read_entry(const json_t *entry, results *all, id_table *names, problem *why)
{
    fields from = {entry, why, true};
    char name[RUN_NAME_ROOM] = "";
    char aggregate[WORD_ROOM] = "";
    TEXT_FIELD(&from, field(&from, "run_name") ? "run_name" : "name", name);
    TEXT_FIELD(&from, "aggregate_name", aggregate);
    if (!*name)
        refuse(&from, "run_name", "given");
    if (!from.ok || json_is_true(field(&from, "error_occurred")) ||
        (*aggregate && strcmp(aggregate, "mean") != 0))
        return from.ok;

    size_t index = id_table_add(names, name, strlen(name));
    if (index == MAX_ROWS)
        return fail(why, "more rows than the limit of %d", MAX_ROWS);
    if (index == all->row_count) {
        memcpy(add_row(all)->name, name, sizeof name);
        read_identity(&from, &all->rows[index]);
    }
    result_row *row = &all->rows[index];
    repetition read = read_repetition(&from);
    if (!*aggregate) {
        if (row->repetition_count >= MAX_REPETITIONS && from.ok)
            from.ok = fail(why, "more repetitions than the limit of %d", MAX_REPETITIONS);
        add_repetition(row, read);
    } else {
        row->stated_mean_ms = read.figures.mean_ms;
        row->summary.figures = read.figures;
        free(read.frame_ms);
        read_calls(&from, row);
    }
    return from.ok;
}

static double fraction_field(fields *from, const char *key)
{
    const json_t *value = field(from, key);
    if (value && !(json_is_number(value) && fabs(json_number_value(value)) <= LARGEST_FIGURE))
        refuse(from, key, "a number");
    return value ? json_number_value(value) : NAN;
}

static time_change change_field(fields *from, const char *key)
{
    fields inner = {field(from, key), from->why, from->ok};
    time_change read = {number_field(&inner, "before_ms"), number_field(&inner, "now_ms"),
                        fraction_field(&inner, "change"), fraction_field(&inner, "low"),
                        fraction_field(&inner, "high")};
    from->ok = inner.ok;
    return read;
}

static void read_judgement(fields *from, judgement *found)
{
    const char *word = json_string_value(field(from, "verdict"));
    int index = word ? find_word(word, verdict_names, VERDICT_COUNT) : -1;
    if (index < 0)
        refuse(from, "verdict", "slower, faster, unchanged, inconclusive or unmatched");
    else
        found->verdict = (verdict)index;
    TEXT_FIELD(from, "remark", found->remark);
    found->events_agree = !json_is_false(field(from, "events_agree"));
    found->rounds = small_count_field(from, "rounds");
    found->detectable = number_field(from, "detectable");
    found->mean = change_field(from, "mean");
    found->usual = change_field(from, "usual");
    found->p99 = change_field(from, "p99");
}

// `names` numbers the rows.
static bool read_comparison(const json_t *object, const id_table *names, results *all, problem *why)
{
    fields from = {object, why, true};
    comparison *compared = &all->comparison;
    compared->paired = json_is_true(field(&from, "paired"));
    TEXT_FIELD(&from, "library", compared->library);
    TEXT_FIELD(&from, "against", compared->against);
    compared->max_regression = number_field(&from, "max_regression");
    compared->confidence = number_field(&from, "confidence");
    TEXT_FIELD(&from, "baseline_cpu", compared->baseline_cpu);
    compared->baseline_load = number_field(&from, "baseline_other_load");
    const json_t *absent = array_field(&from, "only_in_baseline");
    const json_t *rows = array_field(&from, "rows");
    if (json_array_size(absent) > MAX_ROWS)
        refuse(&from, "only_in_baseline", "no longer than the limit on rows");
    for (size_t i = 0; from.ok && i < json_array_size(absent); i++) {
        from.object = json_array_get(absent, i);
        result_row row = {.judged = true, .judgement = absence_of(number_field(&from, "before_ms"))};
        TEXT_FIELD(&from, "run_name", row.name);
        split_run_name(&row);
        array_push(&all->absent, row);
    }
    for (size_t i = 0; from.ok && i < json_array_size(rows); i++) {
        char name[RUN_NAME_ROOM] = "";
        from.object = json_array_get(rows, i);
        TEXT_FIELD(&from, "run_name", name);
        size_t index = id_table_find(names, name, strlen(name));
        if (index == ID_NONE) // its row was edited out
            continue;
        all->rows[index].judged = true;
        read_judgement(&from, &all->rows[index].judgement);
    }
    return from.ok || fail(why, "comparison: %s", why->text);
}

static bool read_rows(const json_t *entries, const json_t *compared, results *all, problem *why)
{
    if (!json_is_array(entries))
        return fail(why, "there is no \"benchmarks\" array, so this is not a results file");
    id_table names = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(entries); i++)
        ok = read_entry(json_array_get(entries, i), all, &names, why) ||
             fail(why, "benchmarks[%zu]: %s", i, why->text);
    all->compared = compared != NULL;
    ok = ok && (!compared || read_comparison(compared, &names, all, why));
    id_table_free(&names);

    for (size_t i = 0; ok && i < all->row_count; i++) {
        result_row *row = &all->rows[i];
        if (row->repetition_count == 0) // the file has aggregates only
            add_repetition(row, (repetition){.figures = row->summary.figures});
        summarise_row(row);
    }
    return ok && (all->row_count > 0 || fail(why, "\"benchmarks\" holds no timings"));
}

bool results_from_json(const char *name, json_t *root, results *read, problem *why)
{
    *read = (results){0};
    if (!root)
        return false;
    const json_t *tuned = json_object_get(root, "tuning");
    read->tuned = tuned != NULL;
    bool ok =
        read_context(json_object_get(root, "context"), &read->machine, why) &&
        read_rows(json_object_get(root, "benchmarks"), json_object_get(root, "comparison"), read, why) &&
        (!tuned || read_tuning(tuned, &read->tuning, why));
    json_decref(root);
    if (!ok)
        free_results(read);
    return ok || fail(why, "%s: %s", name, why->text);
}

bool read_results(const char *path, results *read, problem *why)
{
    return results_from_json(path, load_json_document(path, why), read, why);
}

bool parse_results(const char *name, const char *text, size_t length, results *read, problem *why)
{
    return results_from_json(name, parse_json_document(name, text, length, why), read, why);
}
