#include "bench/results/ratios.h"

#include <math.h>
#include <string.h>

speed speed_over(const result_row *row, const result_row *other)
{
    const row_summary *own = &row->summary, *others = &other->summary;
    double times = others->figures.mean_ms / own->figures.mean_ms;
    double factor =
        1 + hypot(own->interval_ms / own->figures.mean_ms, others->interval_ms / others->figures.mean_ms);
    return row == other ? (speed){1, NAN, NAN} : (speed){times, times / factor, times * factor};
}

static bool is_engine(const result_row *row, const char *engine)
{
    return strcmp(row->engine, engine) == 0;
}

// A kernel is a way to do the work, and every other option changes what the work is.
static const char *options_past_kernel(const result_row *row)
{
    if (strncmp(row->options, "simd:", strlen("simd:")) != 0)
        return row->options;
    const char *slash = strchr(row->options, '/');
    return slash ? slash + 1 : "";
}

static bool did_same_work(const result_row *first, const result_row *second)
{
    return first->threads == second->threads && strcmp(first->input, second->input) == 0 &&
           strcmp(first->moves, second->moves) == 0 && strcmp(first->task, second->task) == 0 &&
           strcmp(options_past_kernel(first), options_past_kernel(second)) == 0;
}

const result_row *find_peer_row(const results *all, const result_row *row, const char *engine)
{
    for (const result_row *other = all->rows; other < all->rows + all->row_count; other++)
        if (did_same_work(row, other) && is_engine(other, engine) &&
            (!is_engine(other, "old") || strcmp(other->options, row->options) == 0))
            return other;
    return NULL;
}

const result_row *find_reference_row(const results *all, const result_row *row)
{
    if (is_engine(row, "old"))
        return NULL;
    const result_row *found = is_engine(row, "overlap") ? find_peer_row(all, row, "old") : NULL;
    if (!found)
        found = find_peer_row(all, row, "overlap");
    for (const result_row *other = all->rows; !found; other++)
        found = did_same_work(row, other) ? other : NULL;
    return found == row ? NULL : found;
}

static bool is_in_series(const result_row *other, const result_row *row, const char *engine)
{
    return other->input_digest == row->input_digest && other->seed == row->seed &&
           strcmp(other->input, row->input) == 0 && is_engine(other, engine) &&
           strcmp(other->options, row->options) == 0;
}

static const result_row *find_in_series(const results *all, const result_row *row, const char *engine)
{
    for (const result_row *other = all->rows; other < all->rows + all->row_count; other++)
        if (other->threads == row->threads && is_in_series(other, row, engine))
            return other;
    return NULL;
}

const result_row *find_scaling_origin(const results *files, size_t own, const result_row *row, size_t *file)
{
    for (const result_row *other = files[own].rows; other < files[own].rows + files[own].row_count; other++)
        if (other->threads < row->threads && is_in_series(other, row, row->engine))
            row = other;
    for (*file = 0;; ++*file) {
        const result_row *origin = is_own_build(row) ? find_in_series(&files[*file], row, "old") : NULL;
        if (!origin)
            origin = find_in_series(&files[*file], row, is_own_build(row) ? "overlap" : row->engine);
        if (origin)
            return origin;
    }
}
