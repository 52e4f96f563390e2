// Batches of queries, as a recording holds them. Their numbers are stored as they are: how many there are
// differs from frame to frame, so in the motion they would put the moves after them out of step.
#include "query/bulk_queries.h"
#include "serial/bulk_coding.h"
#include "serial/query_coding.h"
#include "serial/shapes.h"
#include "serial/values.h"

// `code` is given each entry, and what it left of the one before. A reader's entries are packed.
typedef union any_entry {
    ovl_actor actor;
    ovl_instant at;
    ovl_shape shape;
} any_entry;

typedef void entry_coder(ovl_coder *coder, any_entry *entry, const any_entry *before);

OVL_SPECIALISED const void *code_entries(ovl_coder *coder, const void *entries, size_t stride, size_t count,
                                         size_t size, entry_coder *code)
{
    void *read = coder->reading ? ovl_list_room(coder, count, size) : NULL;
    any_entry before = {.shape = {0}}, entry = before;
    for (size_t i = 0; i < count && ovl_is_sound(coder); i++, before = entry) {
        if (!coder->reading)
            ovl_read_entry(&entry, size, entries, stride, i);
        code(coder, &entry, &before);
        ovl_write_entry(read, 0, i, &entry, size);
    }
    return coder->reading ? read : entries;
}

static void code_actor(ovl_coder *coder, any_entry *entry, const any_entry *before)
{
    (void)before;
    ovl_code_actor(coder, &entry->actor);
}

static void code_instant(ovl_coder *coder, any_entry *entry, const any_entry *before)
{
    ovl_code_instant(coder, &entry->at, before->at);
}

static void code_shape(ovl_coder *coder, any_entry *entry, const any_entry *before)
{
    (void)before;
    const ovl_geometry *geometry = NULL;
    ovl_code_shape(coder, &entry->shape, &geometry);
}

// Every entry has at least a position, so a false count cannot cause a large allocation.
static void code_common(ovl_coder *coder, ovl_number_type *type, size_t *count, ovl_placed_shape *shape,
                        ovl_bulk_views *views)
{
    bool floats = *type == OVL_FLOAT, ignores = views->ignored, is_timed = views->at;
    OVL_CODE_FLAGS(coder, &floats, &ignores, &is_timed);
    *type = floats ? OVL_FLOAT : OVL_DOUBLE;
    ovl_code_overlap_query(coder, shape, &views->filter);
    ovl_code_count(coder, count, 3 * sizeof(float));
    if (ignores)
        views->ignored =
            code_entries(coder, views->ignored, views->ignored_stride, *count, sizeof(ovl_actor), code_actor);
    if (is_timed)
        views->at =
            code_entries(coder, views->at, views->at_stride, *count, sizeof(ovl_instant), code_instant);
}

void ovl_code_bulk_rays(ovl_coder *coder, ovl_bulk_ray_def *def)
{
    ovl_placed_shape point = ovl_shape_at(ovl_sphere(0), ovl_vec(0, 0, 0));
    OVL_CODE_FLAGS(coder, &def->entering);
    code_common(coder, &def->number_type, &def->count, &point, &def->views);
    def->starts = ovl_code_each_row(coder, def->number_type, def->starts, def->start_stride, def->count, 3);
    def->goals = ovl_code_each_row(coder, def->number_type, def->goals, def->goal_stride, def->count, 3);
}

void ovl_code_bulk_overlaps(ovl_coder *coder, ovl_bulk_overlap_def *def)
{
    bool shapes = def->shapes, rotations = def->rotations;
    OVL_CODE_FLAGS(coder, &shapes, &rotations);

    // What no entry has read may hold anything.
    def->shape.transform.position = ovl_vec(0, 0, 0);
    if (def->count == 0)
        def->shape = ovl_shape_at(ovl_sphere(0), ovl_vec(0, 0, 0));
    if (shapes)
        def->shape = (ovl_placed_shape){ovl_sphere(0), NULL, def->shape.transform};
    if (rotations)
        def->shape.transform.rotation = ovl_identity().rotation;

    code_common(coder, &def->number_type, &def->count, &def->shape, &def->views);
    if (shapes)
        def->shapes =
            code_entries(coder, def->shapes, def->shape_stride, def->count, sizeof(ovl_shape), code_shape);
    def->positions =
        ovl_code_each_row(coder, def->number_type, def->positions, def->position_stride, def->count, 3);
    if (rotations)
        def->rotations =
            ovl_code_each_row(coder, def->number_type, def->rotations, def->rotation_stride, def->count, 4);
}
