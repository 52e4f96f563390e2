#include "bench/results/results.h"

#include "bench/results/statistics.h"
#include "support/memory.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

// Leaves out what was not measured.
static void set_number(json_t *object, const char *key, double value)
{
    if (isfinite(value))
        json_object_set_new(object, key, json_real(value));
}

static void set_count(json_t *object, const char *key, uint64_t value)
{
    json_object_set_new(object, key, json_integer((json_int_t)value));
}

static void set_text(json_t *object, const char *key, const char *text)
{
    if (*text)
        json_object_set_new(object, key, json_string(text));
}

static void set_hash(json_t *object, const char *key, uint64_t hash)
{
    json_object_set_new(object, key, json_sprintf("%016" PRIx64, hash));
}

static void dump(FILE *out, json_t *value, size_t layout)
{
    json_dumpf(must_have(value), out, layout | JSON_REAL_PRECISION(10));
    json_decref(value);
}

static json_t *context_json(const machine *host)
{
    json_t *context = json_pack("{ss si ss}", "format", RESULTS_FORMAT, "version", RESULTS_VERSION,
                                "executable", "overlap");
    set_text(context, "date", host->date);
    set_text(context, "host_name", host->host);
    set_text(context, "cpu", host->cpu);
    set_text(context, "system", host->system);
    set_count(context, "num_cpus", host->cpus);
    set_count(context, "usable_cpus", host->usable_cpus);
    if (host->mhz > 0)
        set_count(context, "mhz_per_cpu", (uint64_t)host->mhz);
    json_object_set_new(context, "cpu_scaling_enabled", json_boolean(host->frequency_scaling));
    json_t *caches = json_array();
    for (const cpu_cache *cache = host->caches; cache < host->caches + host->cache_count; cache++)
        json_array_append_new(caches, json_pack("{ss si si si}", "type", cache->type, "level", cache->level,
                                                "size", cache->bytes, "num_sharing", cache->sharing));
    json_object_set_new(context, "caches", caches);
    json_object_set_new(context, "load_avg", json_pack("[fff]", host->load[0], host->load[1], host->load[2]));
    set_number(context, "other_load", host->other_load);
    set_text(context, "library_build_type", strcmp(host->build_type, "Debug") ? "release" : "debug");
    set_text(context, "overlap_version", host->version);
    set_text(context, "compiler", host->compiler);
    set_text(context, "build_type", host->build_type);
    set_text(context, "allocator", host->allocator);
    return context;
}

// `aggregate` is null for a repetition.
static json_t *entry_json(const result_row *row, size_t family, const char *aggregate)
{
    json_t *entry = json_object();
    json_object_set_new(entry, "name",
                        aggregate ? json_sprintf("%s_%s", row->name, aggregate) : json_string(row->name));
    set_count(entry, "family_index", family);
    set_count(entry, "per_family_instance_index", 0);
    set_text(entry, "run_name", row->name);
    set_text(entry, "run_type", aggregate ? "aggregate" : "iteration");
    set_count(entry, "repetitions", row->repetition_count);
    set_count(entry, "threads", row->threads);
    set_count(entry, "threads_used", row->threads_used);
    set_text(entry, "input", row->input);
    set_text(entry, "workload", row->workload);
    set_text(entry, "engine", row->engine);
    set_text(entry, "kernel", row->kernel);
    set_text(entry, "moves", row->moves);
    set_text(entry, "task", row->task);
    set_count(entry, "components", row->components);
    json_object_set_new(entry, "seed", json_sprintf("%" PRIu64, row->seed));
    set_hash(entry, "input_digest", row->input_digest);
    set_count(entry, "begins", row->events.begins);
    set_count(entry, "ends", row->events.ends);
    set_count(entry, "hits", row->events.hits);
    set_hash(entry, "checksum", row->events.checksum);
    if (row->events.answers > 0) {
        set_count(entry, "answers", row->events.answers);
        set_hash(entry, "answer_checksum", row->events.answer_checksum);
        set_count(entry, "differing_answers", row->differing_answers);
    }
    if (row->disagrees)
        json_object_set_new(entry, "disagrees", json_true());
    set_text(entry, "time_unit", "ms");
    if (aggregate) {
        set_text(entry, "aggregate_name", aggregate);
        set_text(entry, "aggregate_unit", strcmp(aggregate, "cv") ? "time" : "percentage");
        set_count(entry, "iterations", row->repetition_count);
    }
    return entry;
}

static void set_figures(json_t *entry, figures measured)
{
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        set_number(entry, figure_keys[i].key, *figure_in(&measured, i));
}

static json_t *repetition_json(const result_row *row, size_t family, size_t index)
{
    const repetition *each = &row->repetitions[index];
    json_t *entry = entry_json(row, family, NULL);
    set_count(entry, "repetition_index", index);
    set_count(entry, "iterations", each->frame_count);
    set_figures(entry, each->figures);
    if (each->knows_worst_frame)
        json_object_set_new(entry, "worst_frame", json_integer(each->worst_frame));
    if (each->frame_ms) {
        json_t *frames = json_array();
        // The clock counts nanoseconds, so further digits would only be bulk.
        for (size_t i = 0; i < each->frame_count; i++)
            json_array_append_new(frames, json_real(round(each->frame_ms[i] * 1e6) / 1e6));
        json_object_set_new(entry, "frame_times", frames);
    }
    return entry;
}

static json_t *mean_json(const result_row *row, size_t family)
{
    const row_summary *summary = &row->summary;
    json_t *entry = entry_json(row, family, "mean");
    set_figures(entry, summary->figures);
    set_number(entry, "interval_time", summary->interval_ms);
    set_number(entry, "p50_time", summary->p50_ms);
    set_number(entry, "p99_time", summary->p99_ms);
    set_number(entry, "worst_time", summary->worst_ms);
    set_number(entry, "events_per_second", summary->events_per_second);
    json_t *calls = json_array();
    for (const expense *call = row->calls; call < row->calls + row->call_count; call++)
        json_array_append_new(calls, json_pack("{ss sf sf sf}", "name", call->name, "count", call->count,
                                               "time", call->ms, "serial_time", call->serial_ms));
    json_object_set_new(entry, "calls", calls);
    return entry;
}

static void write_aggregate(FILE *out, json_t *entry, double real_time, double cpu_time)
{
    // The schema has no way to say that either is unknown.
    set_number(entry, "real_time", isfinite(real_time) ? real_time : 0);
    set_number(entry, "cpu_time", isfinite(cpu_time) ? cpu_time : 0);
    fputs(",\n", out);
    dump(out, entry, 0);
}

static void write_row(FILE *out, const result_row *row, size_t family)
{
    size_t count = row->repetition_count;
    double *cpu = allocate(count, sizeof *cpu);
    for (size_t i = 0; i < count; i++) {
        fputs(family > 0 || i > 0 ? ",\n" : "\n", out);
        dump(out, repetition_json(row, family, i), 0);
        cpu[i] = row->repetitions[i].figures.cpu_ms;
    }
    sort_values(cpu, count);
    const row_summary *summary = &row->summary;
    const figures *mean = &summary->figures;
    write_aggregate(out, mean_json(row, family), mean->mean_ms, mean->cpu_ms);
    write_aggregate(out, entry_json(row, family, "median"), summary->median_ms, median_of(cpu, count));
    if (count > 1) {
        double cpu_stddev = stddev_of(cpu, count);
        write_aggregate(out, entry_json(row, family, "stddev"), summary->stddev_ms, cpu_stddev);
        write_aggregate(out, entry_json(row, family, "cv"), summary->stddev_ms / mean->mean_ms,
                        cpu_stddev / mean->cpu_ms);
    }
    free(cpu);
}

static json_t *tuning_json(const tuning *tuned)
{
    json_t *object = json_object();
    set_count(object, "recommended_threads", tuned->recommended_threads);
    set_text(object, "reason", tuned->reason);
    set_count(object, "instances", tuned->instances);
    set_number(object, "budget_ms", tuned->budget_ms);
    json_object_set_new(object, "meets_budget", json_boolean(tuned->meets_budget));
    json_object_set_new(object, "confirmed", json_boolean(tuned->confirmed));
    set_number(object, "confirmed_mean_ms", tuned->confirmed_mean_ms);
    set_number(object, "confirmed_p99_ms", tuned->confirmed_p99_ms);
    set_number(object, "serial_fraction", tuned->serial_fraction);
    json_t *projected = json_array();
    for (size_t i = 0; i < tuned->projection_count; i++)
        json_array_append_new(projected, json_pack("{si sf}", "threads", (int)tuned->projections[i].threads,
                                                   "speedup", tuned->projections[i].speedup));
    json_object_set_new(object, "projection", projected);
    return object;
}

static json_t *change_json(const time_change *found)
{
    json_t *object = json_object();
    set_number(object, "before_ms", found->before_ms);
    set_number(object, "now_ms", found->now_ms);
    set_number(object, "change", found->change);
    set_number(object, "low", found->low);
    set_number(object, "high", found->high);
    return object;
}

static json_t *judgement_json(const result_row *row)
{
    const judgement *found = &row->judgement;
    json_t *object = json_object();
    set_text(object, "run_name", row->name);
    set_text(object, "verdict", verdict_names[found->verdict]);
    set_text(object, "remark", found->remark);
    json_object_set_new(object, "events_agree", json_boolean(found->events_agree));
    if (found->rounds > 0)
        set_count(object, "rounds", found->rounds);
    set_number(object, "detectable", found->detectable);
    json_object_set_new(object, "mean", change_json(&found->mean));
    if (isfinite(found->usual.change))
        json_object_set_new(object, "usual", change_json(&found->usual));
    json_object_set_new(object, "p99", change_json(&found->p99));
    return object;
}

static json_t *comparison_json(const results *measured)
{
    const comparison *compared = &measured->comparison;
    json_t *object = json_pack("{sb}", "paired", compared->paired);
    set_text(object, "library", compared->library);
    set_text(object, "against", compared->against);
    set_number(object, "max_regression", compared->max_regression);
    set_number(object, "confidence", compared->confidence);
    set_text(object, "baseline_cpu", compared->baseline_cpu);
    set_number(object, "baseline_other_load", compared->baseline_load);
    json_t *absent = json_array();
    for (size_t i = 0; i < measured->absent.count; i++) {
        const result_row *row = &measured->absent.items[i];
        json_array_append_new(
            absent, json_pack("{ss sf}", "run_name", row->name, "before_ms", row->judgement.mean.before_ms));
    }
    json_object_set_new(object, "only_in_baseline", absent);
    json_t *rows = json_array();
    for (const result_row *row = measured->rows; row < measured->rows + measured->row_count; row++)
        if (row->judged)
            json_array_append_new(rows, judgement_json(row));
    json_object_set_new(object, "rows", rows);
    return object;
}

// An entry a line, so that the file can be searched and compared as text.
void write_results(FILE *out, const results *measured)
{
    fputs("{\n\"context\": ", out);
    dump(out, context_json(&measured->machine), JSON_INDENT(2));
    if (measured->tuned) {
        fputs(",\n\"tuning\": ", out);
        dump(out, tuning_json(&measured->tuning), JSON_INDENT(2));
    }
    if (measured->compared) {
        fputs(",\n\"comparison\": ", out);
        dump(out, comparison_json(measured), JSON_INDENT(2));
    }
    fputs(",\n\"benchmarks\": [", out);
    for (size_t i = 0; i < measured->row_count; i++)
        write_row(out, &measured->rows[i], i);
    fputs("\n]\n}\n", out);
}
