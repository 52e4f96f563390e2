// Creating many components from a caller's arrays.
#include "api/world.h"
#include "scene/bulk_edits.h"
#include "step/arrivals.h"

enum {
    CHECK_GRAIN = 1024
};

typedef struct creation {
    ovl_bulk_component_def def;
    ovl_component_def shared; // with a sound value for each part that the arrays replace
    _Atomic size_t bad_entry; // the first, or SIZE_MAX
} creation;

// `def` is the shared one, or that of another entry. Normalising twice could change a rotation.
static inline ovl_status accept_entry(const creation *job, size_t entry, ovl_component_def *def,
                                      ovl_refusal *why)
{
    def->transform.rotation = job->shared.transform.rotation;
    ovl_read_component_entry(&job->def, entry, def);
    OVL_TRY(ovl_accept_transform(why, &def->transform, OVL_ALL_PARTS));
    return ovl_accept_component_shape(why, &def->shape, def->geometry);
}

static void check_range(void *context, ovl_range range)
{
    creation *job = context;
    ovl_component_def def = job->shared;
    for (size_t entry = range.begin; entry < range.end; entry++) {
        if (accept_entry(job, entry, &def, NULL) != OVL_OK) {
            ovl_note_bad_entry(&job->bad_entry, entry);
            return;
        }
    }
}

static ovl_status accept_defs(ovl_world *world, const ovl_bulk_component_def *given, creation *job)
{
    ovl_bulk_component_def *def = &job->def;
    ovl_component_def *shared = &job->shared;
    OVL_TRY(ovl_read_def(&world->why, def, given));
    OVL_TRY(ovl_check_number_type(&world->why, def->number_type));
    OVL_TRY(ovl_check_list(&world->why, def->shared, 1, "the shared definition"));
    OVL_TRY(ovl_read_def(&world->why, shared, def->shared));
    if (def->sizes && ovl_size_columns(shared) == 0)
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT, "only a box, sphere or capsule has sizes");
    def->size = sizeof *def;
    def->shared = shared;
    shared->size = sizeof *shared;
    shared->shape.size = def->sizes ? ovl_vec(0, 0, 0) : shared->shape.size;
    ovl_copy_parts(&shared->transform, (ovl_transform[]){ovl_identity()},
                   (def->positions ? OVL_POSITION : 0U) | (def->rotations ? OVL_ROTATION : 0U) |
                       (def->scales ? OVL_SCALE : 0U));
    return ovl_accept_component(world, (ovl_component_def[]){*shared}, def->count);
}

static void give_handle(const creation *job, size_t entry, ovl_component handle)
{
    ovl_write_entry(job->def.components, job->def.component_stride, entry, &handle, sizeof handle);
}

// A handler may change anything between two entries, so each is a call of its own, and is recorded as one.
static ovl_status create_singly(ovl_world *world, const creation *job)
{
    ovl_component_def def = job->shared;
    ovl_status status = OVL_OK;
    for (size_t entry = 0; entry < job->def.count; entry++)
        give_handle(job, entry, (ovl_component){0, 0});
    for (size_t entry = 0; entry < job->def.count && !ovl_failed(&world->memory); entry++) {
        size_t stride = job->def.component_stride ? job->def.component_stride : sizeof(ovl_component);
        ovl_read_component_entry(&job->def, entry, &def);
        ovl_status own = ovl_create_component(
            world, &def, job->def.components ? (void *)((char *)job->def.components + entry * stride) : NULL);
        status = ovl_join_statuses(world, status, own);
    }
    return status;
}

// Its arrays grow once, so each page is touched once.
static void build_all(ovl_world *world, const creation *job, ovl_indices *made)
{
    ovl_scene *scene = &world->scene;
    ovl_component_def def = job->shared;
    ovl_packed_filter filter = ovl_pack_filter(&def.filter);
    size_t count = job->def.count;
    if (!OVL_RESERVE(scene->memory, *made, count) ||
        !ovl_reserve_slots(scene, ovl_is_null(def.actor.index, def.actor.generation) ? count : 0, count))
        return;
    for (size_t entry = 0; entry < count; entry++) {
        accept_entry(job, entry, &def, NULL);
        uint32_t component = ovl_build_component(scene, &def, filter);
        if (component == OVL_NONE)
            return;
        ovl_publish(scene, component, OVL_PUBLISH_TELEPORT);
        made->items[made->count++] = component;
    }
}

static void record(ovl_world *world, const creation *job, const ovl_indices *made)
{
    OVL_ARRAY(ovl_component) handles = {0};
    for (size_t entry = 0; entry < made->count; entry++)
        OVL_PUSH(&world->memory, handles, ovl_component_handle(&world->scene, made->items[entry]));
    ovl_bulk_component_def def = job->def;
    def.components = handles.items;
    def.component_stride = 0;
    if (!ovl_failed(&world->memory))
        OVL_RECORD(world, create_components, &def);
    ovl_array_free(&world->memory, &handles.raw);
}

static ovl_status create_together(ovl_world *world, const creation *job)
{
    ovl_indices made = {0};
    build_all(world, job, &made);
    if (world->recorder)
        record(world, job, &made);
    for (size_t entry = 0; entry < made.count; entry++)
        give_handle(job, entry, ovl_component_handle(&world->scene, made.items[entry]));
    if (!ovl_failed(&world->memory))
        ovl_settle_arrivals(&world->tracker, &made);
    ovl_array_free(&world->memory, &made.raw);
    return ovl_leave(world);
}

ovl_status ovl_create_components(ovl_world *world, const ovl_bulk_component_def *given, size_t *bad_entry)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter(world));
    creation job = {ovl_default_bulk_component_def(), ovl_default_component_def(), SIZE_MAX};
    OVL_TRY(accept_defs(world, given, &job));
    if (job.def.count == 0)
        return OVL_OK;
    ovl_for_ranges(&world->workers, job.def.count, CHECK_GRAIN, check_range, &job);
    ovl_refusal why;
    if (job.bad_entry != SIZE_MAX)
        return ovl_refuse_entry(world,
                                accept_entry(&job, job.bad_entry, (ovl_component_def[]){job.shared}, &why),
                                &why, job.bad_entry, bad_entry);
    return ovl_can_be_interrupted(world) ? create_singly(world, &job) : create_together(world, &job);
}
