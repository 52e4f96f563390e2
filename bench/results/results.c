#include "bench/results/results.h"

#include "bench/results/statistics.h"
#include "support/memory.h"

#include <ctype.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#define BUSY_CORES 0.3
#define MUCH_OF_A_FRAME 0.05

const char *const phase_names[PHASE_COUNT] = {"submit", "sweep", "publish", "index",
                                              "query",  "merge", "other"};

const char *const verdict_names[VERDICT_COUNT] = {"unmatched", "inconclusive", "unchanged", "faster",
                                                  "slower"};

const figure_key figure_keys[FIGURE_COUNT] = {
    {"real_time", offsetof(figures, mean_ms), true},
    {"cpu_time", offsetof(figures, cpu_ms), true},
    {"build_time", offsetof(figures, build_ms), true},
    {"submit_time", offsetof(figures, phase_ms[PHASE_SUBMIT]), true},
    {"sweep_time", offsetof(figures, phase_ms[PHASE_SWEEP]), true},
    {"publish_time", offsetof(figures, phase_ms[PHASE_PUBLISH]), true},
    {"index_time", offsetof(figures, phase_ms[PHASE_INDEX]), true},
    {"query_time", offsetof(figures, phase_ms[PHASE_QUERY]), true},
    {"merge_time", offsetof(figures, phase_ms[PHASE_MERGE]), true},
    {"other_time", offsetof(figures, phase_ms[PHASE_OTHER]), true},
    {"serial_fraction", offsetof(figures, serial_fraction), false},
    {"events_per_frame", offsetof(figures, events_per_frame), false},
    {"allocations_per_frame", offsetof(figures, allocations_per_frame), false},
    {"memory_bytes", offsetof(figures, memory_bytes), false},
    {"missed_ticks", offsetof(figures, missed_ticks), false},
};

figures unmeasured_figures(void)
{
    figures none;
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        *figure_in(&none, i) = NAN;
    return none;
}

result_row *add_row(results *all)
{
    all->rows = array_with_room(all->rows, &all->row_capacity, all->row_count + 1, sizeof *all->rows);
    result_row *row = &all->rows[all->row_count++];
    *row = (result_row){.stated_mean_ms = NAN};
    return row;
}

void add_repetition(result_row *row, repetition added)
{
    row->repetitions =
        array_with_room(row->repetitions, &row->repetition_capacity, row->repetition_count + 1, sizeof added);
    row->repetitions[row->repetition_count++] = added;
}

void clear_repetitions(result_row *row)
{
    for (size_t i = 0; i < row->repetition_count; i++)
        free(row->repetitions[i].frame_ms);
    free(row->repetitions);
    row->repetitions = NULL;
    row->repetition_count = row->repetition_capacity = 0;
}

void free_results(results *owned)
{
    for (size_t i = 0; i < owned->row_count; i++)
        clear_repetitions(&owned->rows[i]);
    free(owned->rows);
    array_free(&owned->absent);
    *owned = (results){0};
}

double *means_of(const result_row *row)
{
    double *means = allocate(row->repetition_count, sizeof *means);
    for (size_t i = 0; i < row->repetition_count; i++)
        means[i] = row->repetitions[i].figures.mean_ms;
    return means;
}

double *sorted_means(const result_row *row)
{
    double *means = means_of(row);
    sort_values(means, row->repetition_count);
    return means;
}

double p99_of(const repetition *timed)
{
    double *sorted = allocate(timed->frame_count, sizeof *sorted);
    memcpy(sorted, timed->frame_ms, timed->frame_count * sizeof *sorted);
    sort_values(sorted, timed->frame_count);
    double p99 = percentile_of(sorted, timed->frame_count, 99);
    free(sorted);
    return p99;
}

static void summarise_frames(result_row *row)
{
    ARRAY(double) frames = {0};
    for (size_t i = 0; i < row->repetition_count; i++) {
        const repetition *each = &row->repetitions[i];
        for (size_t k = 0; each->frame_ms && k < each->frame_count; k++)
            array_push(&frames, each->frame_ms[k]);
    }
    row_summary *summary = &row->summary;
    summary->p50_ms = summary->p99_ms = summary->worst_ms = NAN;
    if (frames.count > 0) {
        sort_values(frames.items, frames.count);
        summary->p50_ms = percentile_of(frames.items, frames.count, 50);
        summary->p99_ms = percentile_of(frames.items, frames.count, 99);
        summary->worst_ms = frames.items[frames.count - 1];
    }
    array_free(&frames);
    summary->worst_frame = NAN;
    for (const repetition *each = row->repetitions; each < row->repetitions + row->repetition_count; each++)
        for (size_t k = 0; each->knows_worst_frame && each->frame_ms && k < each->frame_count; k++)
            if (each->frame_ms[k] == summary->worst_ms)
                summary->worst_frame = (double)each->worst_frame;
}

void summarise_row(result_row *row)
{
    row_summary *summary = &row->summary;
    size_t count = row->repetition_count;
    for (size_t figure = 0; figure < FIGURE_COUNT; figure++) {
        double sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += *figure_in(&row->repetitions[i].figures, figure);
        *figure_in(&summary->figures, figure) = sum / (double)count;
    }
    double *means = sorted_means(row);
    summary->interval_ms = interval_of(means, count);
    summary->median_ms = median_of(means, count);
    summary->stddev_ms = stddev_of(means, count);
    free(means);
    summary->events_per_second = 1000 * summary->figures.events_per_frame / summary->figures.mean_ms;
    summarise_frames(row);
}

bool has_much_outside_phases(const result_row *row)
{
    return row->summary.figures.phase_ms[PHASE_OTHER] >= MUCH_OF_A_FRAME * row->summary.figures.mean_ms;
}

bool is_own_build(const result_row *row)
{
    return strcmp(row->engine, "overlap") == 0 || strcmp(row->engine, "old") == 0;
}

bool same_events(const event_tally *first, const event_tally *second)
{
    return memcmp(first, second, sizeof *first) == 0;
}

bool events_differ(const result_row *first, const result_row *second)
{
    if (first->input_digest == 0 || first->input_digest != second->input_digest)
        return false;
    if (is_own_build(first) && is_own_build(second))
        return !same_events(&first->events, &second->events);
    return first->events.checksum && second->events.checksum &&
           first->events.checksum != second->events.checksum;
}

bool was_busy(double other_load)
{
    return other_load >= BUSY_CORES;
}

time_change change_between(double before_ms, double now_ms)
{
    return (time_change){before_ms, now_ms, now_ms / before_ms - 1, NAN, NAN};
}

judgement blank_judgement(void)
{
    time_change none = change_between(NAN, NAN);
    return (judgement){.events_agree = true, .detectable = NAN, .mean = none, .usual = none, .p99 = none};
}

judgement absence_of(double before_ms)
{
    judgement absent = blank_judgement();
    absent.mean.before_ms = before_ms;
    set_remark(&absent, "only in the baseline");
    return absent;
}

void set_remark(judgement *found, const char *remark)
{
    set_label(found->remark, remark);
}

void set_label(char room[LABEL_ROOM], const char *text)
{
    snprintf(room, LABEL_ROOM, "%s", text);
    json_t *as_json = json_string(room);
    for (unsigned char *letter = (unsigned char *)room; *letter; letter++)
        if (iscntrl(*letter) || (!as_json && *letter > 127))
            *letter = '?';
    json_decref(as_json);
}
