// Cuts a sheet into runs, and builds its tree along a Morton curve. Any runs and any tree are correct.
#include "scene/history/sheet.h"

#include "mesh/geometry.h"
#include "scene/checks.h"

enum {
    ROWS_TOGETHER = 128, // few enough to be in the nearest cache still when they are cut
    TASK_GRAIN = 2048,   // in rows
    RUN_SPREAD = 4,      // how far a run reaches from its first body, in sums of a body's half extents
    FEWEST_CHILDREN = 5,
    CURVE_BITS = 7 // for each axis
};

// Widens a run's bounds for the scales and geometries of its rows.
OVL_NOINLINE static void add_details(const ovl_sheet *sheet, ovl_run *run)
{
    ovl_run_bounds *bounds = &run->bounds;
    for (size_t row = run->begin; row < run->end; row++) {
        const ovl_row_details *details = &sheet->details.items[row];
        if (!sheet->rows.items[row].is_detailed)
            continue;
        if (ovl_is_in_range(details->scale))
            bounds->scale = ovl_max(bounds->scale, ovl_largest(ovl_abs(details->scale)));
        else
            bounds->radius = OVL_SHEET_EDGE;
        if (details->geometry) {
            const ovl_geometry_info *info = &details->geometry->info;
            ovl_vec3 corner = ovl_upper(ovl_abs(info->low), ovl_abs(info->high));
            bounds->radius = ovl_max(bounds->radius, ovl_length(corner));
        }
    }
}

// The offsets within a run are kept in floats, whose rounding is small beside its radius.
static void cut_run(const ovl_sheet *sheet, size_t begin, size_t limit, ovl_run *run)
{
    const ovl_sheet_row *first = &sheet->rows.items[begin], *last = &sheet->rows.items[limit - 1],
                        *row = first;
    const bool is_wild = !ovl_is_in_range(first->position);
    const ovl_vec3 start = is_wild ? (ovl_vec3){0, 0, 0} : first->position;
    ovl_quad low = {0}, high = {0};
    double square = ovl_dot(first->size, first->size), girth = first->size.x + first->size.y + first->size.z;
    bool is_detailed = first->is_detailed;
    while (++row <= last && !is_wild) {
        // Filling rows waits for memory and cutting them does not, so this fetches for the next task.
        ovl_prefetch_ahead(row, ROWS_TOGETHER * sizeof *row);
        ovl_prefetch_ahead(row, ROWS_TOGETHER * sizeof *row + OVL_CACHE_LINE);
        ovl_vec3 offset = ovl_sub(row->position, start);
        girth = ovl_max(girth, row->size.x + row->size.y + row->size.z);
        if (!islessequal(ovl_taxicab_length(offset), RUN_SPREAD * girth) || row->jumped != first->jumped)
            break;
        ovl_quad narrow = ovl_narrow(offset.x, offset.y, offset.z);
        low = ovl_quad_min(low, narrow);
        high = ovl_quad_max(high, narrow);
        square = ovl_max(square, ovl_dot(row->size, row->size));
        is_detailed |= row->is_detailed;
    }
    size_t end = begin + (size_t)(row - first);
    *run = (ovl_run){{ovl_add(start, (ovl_vec3){low[0], low[1], low[2]}),
                      ovl_add(start, (ovl_vec3){high[0], high[1], high[2]}),
                      is_wild ? OVL_SHEET_EDGE : sqrt(square), 1},
                     (uint32_t)begin,
                     (uint32_t)end,
                     sheet->slots.items[begin],
                     sheet->slots.items[end - 1],
                     first->jumped,
                     is_detailed};
    if (is_detailed)
        add_details(sheet, run);
}

// A task's runs lie in the room from the index of its first row on.
static void cut_rows(void *context, ovl_range task)
{
    const ovl_indexing *job = context;
    size_t begin = task.begin * ROWS_TOGETHER,
           end = ovl_smaller(begin + ROWS_TOGETHER, job->sheet->rows.count);
    if (job->fill)
        job->fill(job->context, begin, end);
    for (ovl_run *run = &job->room->runs.items[begin]; begin < end; begin = run++->end)
        cut_run(job->sheet, begin, ovl_smaller(begin + OVL_LONGEST_RUN, end), run);
}

static bool make_runs(const ovl_indexing *job)
{
    size_t count = job->sheet->rows.count;
    if (!OVL_RESERVE(job->workers->memory, job->room->runs, count))
        return false;
    ovl_for_tasks(job->workers, (count + ROWS_TOGETHER - 1) / ROWS_TOGETHER,
                  ovl_worth_splitting(job->workers, count, TASK_GRAIN), cut_rows, (void *)job);
    for (size_t begin = 0; begin < count; begin += ROWS_TOGETHER) {
        const ovl_run *runs = &job->room->runs.items[begin];
        size_t length = 1;
        while (runs[length - 1].end < ovl_smaller(begin + ROWS_TOGETHER, count))
            length++;
        if (!OVL_APPEND(job->memory, job->sheet->runs, runs, length))
            return false;
    }
    return true;
}

static ovl_run_bounds join(const ovl_run_bounds *a, const ovl_run_bounds *b)
{
    return (ovl_run_bounds){ovl_lower(a->low, b->low), ovl_upper(a->high, b->high),
                            ovl_max(a->radius, b->radius), ovl_max(a->scale, b->scale)};
}

// The padding covers the rounding here, between frames and in the exact tests.
static inline ovl_branch_box box_of(const ovl_run *run, const ovl_run_bounds *bounds, ovl_vec3 origin,
                                    unsigned when)
{
    ovl_sheet_branch branch = {run->begin & 0x1FFFFFF, (run->end - run->begin) & 31, when & 3};
    double reach = bounds->radius * bounds->scale;
    if (reach > OVL_SHEET_EDGE / 4)
        return (ovl_branch_box){ovl_splat(-(float)OVL_SHEET_EDGE), ovl_splat((float)OVL_SHEET_EDGE), branch,
                                0};
    ovl_vec3 low = ovl_grow(ovl_sub(bounds->low, origin), -reach);
    ovl_vec3 high = ovl_grow(ovl_sub(bounds->high, origin), reach);
    ovl_quad least = ovl_narrow(low.x, low.y, low.z), most = ovl_narrow(high.x, high.y, high.z);
    ovl_quad padding = ovl_spread_largest(ovl_quad_abs(least) + ovl_quad_abs(most)) * 0x1p-20F;
    return (ovl_branch_box){least - padding, most + padding, branch, 0};
}

// Bounds on where a run's bodies were a frame earlier, from the runs that then had its slots. False if none
// did. `next` is how far each earlier sheet has been read.
static bool find_start(const ovl_indexing *job, const ovl_run *run, size_t next[2], ovl_run_bounds *start)
{
    bool found = false;
    for (size_t i = 0; i < 2; i++) {
        const ovl_sheet *before = job->before[i];
        size_t count = before ? before->runs.count : 0;
        while (next[i] < count && before->runs.items[next[i]].last_slot < run->first_slot)
            next[i]++;
        for (size_t at = next[i]; at < count && before->runs.items[at].first_slot <= run->last_slot; at++) {
            const ovl_run_bounds *earlier = &before->runs.items[at].bounds;
            *start = found ? join(start, earlier) : *earlier;
            found = true;
        }
    }
    return found;
}

// A run that jumped is never anywhere between its two places, so it gets a leaf for each.
static bool make_boxes(const ovl_indexing *job)
{
    ovl_sheet *sheet = job->sheet;
    if (!OVL_RESERVE(job->workers->memory, job->room->boxes, 2 * sheet->runs.count))
        return false;
    sheet->origin = sheet->runs.items[0].bounds.low;
    ovl_branch_box *box = job->room->boxes.items;
    size_t next[2] = {0, 0};
    for (uint32_t i = 0; i < sheet->runs.count; i++) {
        const ovl_run *run = &sheet->runs.items[i];
        ovl_run_bounds start = run->bounds;
        if (find_start(job, run, next, &start) && run->jumped) {
            *box++ = box_of(run, &start, sheet->origin, OVL_ON_THE_WAY);
            *box++ = box_of(run, &run->bounds, sheet->origin, OVL_AT_FRAME);
        } else {
            ovl_run_bounds way = join(&start, &run->bounds);
            *box++ = box_of(run, &way, sheet->origin, OVL_ON_THE_WAY | OVL_AT_FRAME);
        }
    }
    job->room->boxes.count = (size_t)(box - job->room->boxes.items);
    return true;
}

static ovl_int_quad spread_bits(ovl_int_quad bits)
{
    bits = (bits | bits << 16) & 0x030000FF;
    bits = (bits | bits << 8) & 0x0300F00F;
    bits = (bits | bits << 4) & 0x030C30C3;
    return (bits | bits << 2) & 0x09249249;
}

// A crowd that shares one cell, because something else is far away, is sorted again on a curve of its own.
static void sort_boxes(const ovl_indexing *job, size_t first, size_t end)
{
    ovl_sorter *sorter = &job->room->sorter;
    const ovl_branch_box *boxes = job->room->boxes.items;
    ovl_quad low = ovl_splat(4 * (float)OVL_SHEET_EDGE), high = -low;
    for (size_t i = first; i < end; i++) {
        const ovl_branch_box *box = &boxes[ovl_value_of(sorter->keyed.items[i])];
        low = ovl_quad_min(low, box->low + box->high);
        high = ovl_quad_max(high, box->low + box->high);
    }
    float width = ovl_spread_largest(high - low)[0];
    if (width < 1e-20F)
        return;
    float per_length = ((1 << CURVE_BITS) - 1) / width;
    for (size_t i = first; i < end; i++) {
        uint32_t index = ovl_value_of(sorter->keyed.items[i]);
        ovl_int_quad cell =
            spread_bits(ovl_truncate((boxes[index].low + boxes[index].high - low) * per_length));
        sorter->keyed.items[i] = ovl_keyed((uint32_t)(cell[0] | cell[1] << 1 | cell[2] << 2), index);
    }
    ovl_sort(job->workers, sorter, first, end - first, 3 * CURVE_BITS);
    for (size_t next = first; first < end; first = next) {
        while (next < end && ovl_key_of(sorter->keyed.items[next]) == ovl_key_of(sorter->keyed.items[first]))
            next++;
        if (next - first > 4 * (size_t)OVL_SHEET_FAN)
            sort_boxes(job, first, next);
    }
}

// Returns the new node's own box. The places of children that it lacks repeat its last.
static ovl_branch_box add_node(ovl_sheet *sheet, const ovl_branch_box *boxes, size_t count)
{
    ovl_branch_box all = boxes[0];
    all.branch = (ovl_sheet_branch){sheet->nodes.count & 0x1FFFFFF, 0, OVL_AT_FRAME | OVL_ON_THE_WAY};
    ovl_sheet_node *node = &sheet->nodes.items[sheet->nodes.count++];
    for (size_t half = 0; half < OVL_SHEET_FAN / 4; half++) {
        ovl_quad lows[4], highs[4];
        for (size_t i = 0, child = 4 * half; i < 4; i++, child++) {
            const ovl_branch_box *box = &boxes[ovl_smaller(child, count - 1)];
            all.low = ovl_quad_min(all.low, lows[i] = box->low);
            all.high = ovl_quad_max(all.high, highs[i] = box->high);
            node->children[child] = child < count ? box->branch : (ovl_sheet_branch){0, 0, 0};
        }
        ovl_transpose(lows);
        ovl_transpose(highs);
        for (size_t axis = 0; axis < 3; axis++) {
            node->faces[0][axis][half] = lows[axis];
            node->faces[1][axis][half] = highs[axis];
        }
    }
    return all;
}

// Replaces boxes with those of nodes above them, and returns how many. A node ends where the curve leaps
// most.
static size_t add_level(ovl_sheet *sheet, ovl_branch_box *boxes, size_t count)
{
    size_t made = 0;
    for (size_t first = 0, end; first < count; first = end) {
        end = ovl_smaller(first + OVL_SHEET_FAN, count);
        for (size_t at = end - 1; end < count && at >= first + FEWEST_CHILDREN; at--)
            end = (boxes[at - 1].key ^ boxes[at].key) > (boxes[end - 1].key ^ boxes[end].key) ? at : end;
        boxes[made++] = add_node(sheet, boxes + first, end - first);
    }
    return made;
}

static void make_tree(const ovl_indexing *job)
{
    ovl_sheet *sheet = job->sheet;
    ovl_sheet_room *room = job->room;
    const size_t leaves = room->boxes.count, most_nodes = leaves / (FEWEST_CHILDREN - 1) + OVL_SHEET_LEVELS;
    if (!ovl_sorter_reset(job->workers->memory, job->workers, &room->sorter, leaves) ||
        !OVL_RESERVE_MORE(job->workers->memory, room->boxes, leaves) ||
        !OVL_RESERVE(job->memory, sheet->nodes, most_nodes))
        return;
    for (uint32_t i = 0; i < leaves; i++)
        room->sorter.keyed.items[i] = ovl_keyed(0, i);
    if (leaves > OVL_SHEET_FAN)
        sort_boxes(job, 0, leaves);
    ovl_branch_box *sorted = room->boxes.items + leaves;
    for (size_t i = 0; i < leaves; i++) {
        sorted[i] = room->boxes.items[ovl_value_of(room->sorter.keyed.items[i])];
        sorted[i].key = ovl_key_of(room->sorter.keyed.items[i]);
    }
    for (size_t count = add_level(sheet, sorted, leaves); count > 1;)
        count = add_level(sheet, sorted, count);
    OVL_ASSERT(sheet->nodes.count <= most_nodes);
}

void ovl_index_sheet(const ovl_indexing *job)
{
    OVL_ASSERT(job->sheet->runs.count == 0 && job->sheet->rows.count == job->sheet->slots.count);
    if (job->sheet->rows.count > 0 && make_runs(job) && make_boxes(job))
        make_tree(job);
}

void ovl_free_sheet_room(ovl_memory *memory, ovl_sheet_room *room)
{
    ovl_sorter_free(memory, &room->sorter);
    ovl_array_free(memory, &room->slots.raw);
    ovl_array_free(memory, &room->runs.raw);
    ovl_array_free(memory, &room->boxes.raw);
}
