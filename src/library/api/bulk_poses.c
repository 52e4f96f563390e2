// Posing many components' bones from a caller's arrays: one parallel pass checks them all, and a second
// writes.
#include "api/world.h"
#include "scene/bulk_edits.h"
#include "scene/lookahead.h"

enum {
    POSE_GRAIN = 64,
    LOOKAHEAD = 4
};

typedef struct posing {
    ovl_scene *scene;
    ovl_bulk_pose_def def;
    _Atomic size_t bad_entry; // the first, or SIZE_MAX
    atomic_bool unordered;    // so a component may come twice
} posing;

static inline ovl_component component_at(const ovl_bulk_pose_def *def, size_t entry)
{
    return ovl_component_entry(def->components, def->component_stride, entry);
}

// Null unless the entry is in the range, and its slot has a node.
static inline const ovl_node *later_node(const posing *job, size_t entry, ovl_range range)
{
    return entry < range.end ? ovl_node_or_null(job->scene, component_at(&job->def, entry).index) : NULL;
}

// A node leads to its extras, and those to the bones, so each is fetched a stage before the next.
OVL_SPECIALISED void prefetch_extras(const posing *job, size_t entry, ovl_range range)
{
    const ovl_node *far = later_node(job, entry + 2 * (size_t)LOOKAHEAD, range);
    const ovl_node *near = later_node(job, entry + LOOKAHEAD, range);
    if (far)
        ovl_prefetch(far);
    if (near && near->extras != OVL_NONE)
        ovl_prefetch(&job->scene->extras.items[near->extras].bones);
}

static inline ovl_status check_entry(const posing *job, size_t entry, ovl_refusal *why)
{
    const ovl_bulk_pose_def *def = &job->def;
    ovl_component component = component_at(def, entry);
    if (!ovl_is_component(job->scene, component))
        return OVL_REFUSE(why, OVL_ERROR_STALE_HANDLE, "the component is null or destroyed");
    uint32_t count = ovl_bone_count(job->scene, component.index);
    if (count == 0 || (uint64_t)def->first_bone + def->bone_count > count)
        return OVL_REFUSE(why, OVL_ERROR_UNKNOWN_BONE, "the component has only %u bones", count);
    for (size_t bone = 0; bone < def->bone_count; bone++) {
        ovl_transform pose = ovl_identity();
        ovl_read_bone_entry(def, entry, bone, &pose);
        if (!ovl_is_in_range(pose.position) || !ovl_is_rotation(pose.rotation))
            return ovl_check_transform(why, &(ovl_transform){pose.position, pose.rotation, pose.scale},
                                       OVL_ALL_PARTS);
    }
    return OVL_OK;
}

static void check_range(void *context, ovl_range range)
{
    posing *job = context;
    bool unordered = false;
    for (size_t entry = range.begin; entry < range.end; entry++) {
        prefetch_extras(job, entry, range);
        if (check_entry(job, entry, NULL) != OVL_OK) {
            ovl_note_bad_entry(&job->bad_entry, entry);
            return;
        }
        unordered |=
            entry > 0 && component_at(&job->def, entry).index <= component_at(&job->def, entry - 1).index;
    }
    if (unordered)
        job->unordered = true;
}

static void write_range(void *context, ovl_range range)
{
    const posing *job = context;
    ovl_scene *scene = job->scene;
    const ovl_bulk_pose_def def = job->def;
    for (size_t entry = range.begin; entry < range.end; entry++) {
        prefetch_extras(job, entry + LOOKAHEAD, range);
        if (entry + LOOKAHEAD < range.end) {
            const ovl_block *later =
                &ovl_extras_of(scene, component_at(&def, entry + LOOKAHEAD).index)->bones;
            const ovl_transform *bones = ovl_block_items(&scene->pool, later);
            ovl_prefetch_scattered_bytes(bones + later->count / 2 + def.first_bone,
                                         def.bone_count * sizeof *bones);
        }
        uint32_t slot = component_at(&def, entry).index;
        ovl_transform *bones = ovl_edit_bones(scene, slot) + ovl_bone_count(scene, slot) + def.first_bone;
        for (size_t bone = 0; bone < def.bone_count; bone++) {
            ovl_read_bone_entry(&def, entry, bone, &bones[bone]);
            if (def.rotations)
                bones[bone].rotation = ovl_normalise(bones[bone].rotation);
        }
        ovl_edit_node(scene, slot)->flip_queued = true;
    }
}

static ovl_status accept_def(ovl_world *world, const ovl_bulk_pose_def *given, ovl_bulk_pose_def *def)
{
    *def = ovl_default_bulk_pose_def();
    OVL_TRY(ovl_read_def(&world->why, def, given));
    OVL_TRY(ovl_check_list(&world->why, def->components, def->count, "components"));
    OVL_TRY(ovl_check_number_type(&world->why, def->number_type));
    if (def->count > 0 && (def->bone_count == 0 || !ovl_posed_parts(def)))
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT,
                          "bone_count is 0, or positions and rotations are both null");
    def->size = sizeof *def;
    ovl_fill_in_strides(def);
    return OVL_OK;
}

ovl_status ovl_queue_poses(ovl_world *world, const ovl_bulk_pose_def *given, size_t *bad_entry)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter(world));
    posing job = {&world->scene, .bad_entry = SIZE_MAX};
    OVL_TRY(accept_def(world, given, &job.def));
    if (job.def.count == 0)
        return OVL_OK;
    double start = ovl_seconds(), parallel_before = world->workers.parallel_seconds;

    ovl_for_ranges(&world->workers, job.def.count, POSE_GRAIN, check_range, &job);
    ovl_refusal why;
    if (job.bad_entry != SIZE_MAX)
        return ovl_refuse_entry(world, check_entry(&job, job.bad_entry, &why), &why, job.bad_entry,
                                bad_entry);
    OVL_RECORD(world, queue_poses, &job.def);
    if (job.unordered) // one thread writes them all, so that the later entry wins
        write_range(&job, (ovl_range){0, 0, job.def.count});
    else
        ovl_for_ranges(&world->workers, job.def.count, POSE_GRAIN, write_range, &job);
    for (size_t entry = 0; entry < job.def.count; entry++)
        ovl_make_pending(job.scene, component_at(&job.def, entry).index);
    ovl_count_submission(world, start, parallel_before);
    return ovl_leave(world);
}
