// Reading transforms and links into a caller's arrays.
#include "api/world.h"
#include "base/entries.h"

#include <float.h>

enum {
    TRANSFORM_GRAIN = 512,
    LINKS_TOGETHER = 256 // few enough that the lists fetched for them stay in the nearest cache
};

typedef struct reading {
    const ovl_scene *scene;
    ovl_bulk_transform_def def;
    _Atomic size_t bad_entry; // the first, or SIZE_MAX
} reading;

// Scales down a chain of attachments can pass the largest float, and a host may trap on that.
static inline float narrow(double number)
{
    return (float)(isgreater(fabs(number), FLT_MAX) ? copysign(FLT_MAX, number) : number);
}

OVL_SPECIALISED void write_numbers(ovl_number_type type, void *entries, size_t stride, size_t entry,
                                   const double *numbers, size_t count)
{
    float floats[4];
    if (!entries)
        return;
    for (size_t i = 0; type == OVL_FLOAT && i < count; i++)
        floats[i] = narrow(numbers[i]);
    if (type == OVL_FLOAT)
        ovl_write_entry(entries, stride, entry, floats, count * sizeof *floats);
    else
        ovl_write_entry(entries, stride, entry, numbers, count * sizeof *numbers);
}

OVL_SPECIALISED void write_transform(const ovl_bulk_transform_def *def, size_t entry, ovl_transform transform)
{
    ovl_vec3 position = transform.position, scale = transform.scale;
    ovl_quat turn = transform.rotation;
    write_numbers(def->number_type, def->positions, def->position_stride, entry,
                  (double[]){position.x, position.y, position.z}, 3);
    write_numbers(def->number_type, def->rotations, def->rotation_stride, entry,
                  (double[]){turn.x, turn.y, turn.z, turn.w}, 4);
    write_numbers(def->number_type, def->scales, def->scale_stride, entry,
                  (double[]){scale.x, scale.y, scale.z}, 3);
}

static void read_transforms(void *context, ovl_range range)
{
    reading *job = context;
    const ovl_scene *scene = job->scene;
    const ovl_bulk_transform_def def = job->def;
    const size_t ahead = ovl_slot_lookahead(scene);
    for (size_t entry = range.begin; entry < range.end; entry++) {
        ovl_component component = ovl_component_entry(def.components, def.component_stride, entry);
        if (!ovl_is_component(scene, component)) {
            ovl_note_bad_entry(&job->bad_entry, entry);
            return;
        }
        ovl_prefetch_ahead(&scene->bodies.items[component.index], ahead * sizeof(ovl_body));
        if (ovl_has(scene, component.index, OVL_HAS_NODE))
            write_transform(&def, entry, ovl_transform_of(scene, component.index, def.kind));
        else
            write_transform(&def, entry, ovl_body_transform(scene, component.index));
    }
}

ovl_status ovl_get_transforms(ovl_world *world, const ovl_bulk_transform_def *given, size_t *bad_entry)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    if (ovl_world_status(world) != OVL_OK)
        return ovl_refuse_plainly(ovl_why(world), ovl_world_status(world));
    reading job = {&world->scene, ovl_default_bulk_transform_def(), SIZE_MAX};
    OVL_TRY(ovl_read_def(&world->why, &job.def, given));
    OVL_TRY(ovl_check_list(&world->why, job.def.components, job.def.count, "components"));
    OVL_TRY(ovl_check_number_type(&world->why, job.def.number_type));
    if ((unsigned)job.def.kind > OVL_BODY)
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT, "the kind of transform is unknown");
    double before = world->workers.parallel_seconds;
    ovl_for_ranges(&world->workers, job.def.count, TRANSFORM_GRAIN, read_transforms, &job);
    world->stepper.parallel_cast_seconds += world->workers.parallel_seconds - before;
    return job.bad_entry == SIZE_MAX ? OVL_OK : ovl_refuse_stale_entry(world, job.bad_entry, bad_entry);
}

// Links are gathered as slots, and written some at a time, so that the other sides' lists can be fetched.
typedef struct listing {
    const ovl_overlap_list *lists;
    ovl_bulk_link_def def;
    size_t written;
    ovl_component_pair gathered[LINKS_TOGETHER + OVL_INLINE_LINKS];
} listing;

static void write_links(listing *self, size_t count)
{
    const ovl_bulk_link_def def = self->def;
    const size_t written = self->written;
    count = ovl_smaller(count, def.capacity - written);
    for (size_t i = 0; i < count; i++)
        ovl_prefetch_scattered(&self->lists[self->gathered[i].second]);
    for (size_t i = 0; i < count; i++) {
        ovl_side first = self->lists[self->gathered[i].first].self;
        ovl_side second = self->lists[self->gathered[i].second].self;
        ovl_write_entry(def.components, def.component_stride, written + i,
                        (ovl_component[]){first.component, second.component}, 2 * sizeof(ovl_component));
        ovl_write_entry(def.user_data, def.user_data_stride, written + i,
                        (uint64_t[]){first.user_data, second.user_data}, 2 * sizeof(uint64_t));
    }
    self->written += count;
}

// Whether a link belongs to this side is a coin toss, so it is stored either way. Unused places hold
// OVL_NONE, which as a signed number is below every slot.
static inline size_t gather(listing *self, size_t count, uint32_t slot, uint32_t other)
{
    self->gathered[count] = (ovl_component_pair){slot, other};
    return count + ((int32_t)other > (int32_t)slot);
}

static inline size_t write_if_full(listing *self, size_t count)
{
    if (count < LINKS_TOGETHER)
        return count;
    write_links(self, count);
    return 0;
}

ovl_status ovl_get_links(const ovl_world *world, const ovl_bulk_link_def *given, size_t *total)
{
    OVL_TRY(ovl_world_status(world));
    const ovl_scene *scene = &world->scene;
    listing self = {scene->lists.items, ovl_default_bulk_link_def(), .written = 0};
    OVL_TRY(ovl_read_def(NULL, &self.def, given));
    OVL_TRY(ovl_check_list(NULL, total, 1, "the count"));
    *total = (size_t)scene->counts.links;

    const size_t wanted = ovl_smaller(*total, self.def.capacity), ahead = ovl_slot_lookahead(scene) / 2;
    size_t count = 0;
    for (uint32_t slot = 0; slot < scene->states.count && self.written < wanted; slot++) {
        const ovl_overlap_list *list = &self.lists[slot];
        ovl_prefetch_ahead(list, ahead * sizeof *list);
        if (list->is_pooled) {
            for (uint32_t at = 0; at < list->count; at++)
                count = write_if_full(&self, gather(&self, count, slot, ovl_list_items(scene, list)[at]));
        } else {
            for (uint32_t at = 0; at < OVL_INLINE_LINKS; at++)
                count = gather(&self, count, slot, list->inline_items[at]);
            count = write_if_full(&self, count);
        }
    }
    write_links(&self, count);
    OVL_ASSERT(self.written == wanted);
    return OVL_OK;
}
