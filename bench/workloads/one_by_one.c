#include "bench/workloads/one_by_one.h"

#include "bench/workloads/props.h"

enum {
    CROWD,
    RESULTS, // never made: its arrays are the room for what is read
    RESULTS_EACH = 4
};

void plan_one_by_one(workload *self)
{
    add_crowd(self, self->count, box_pawn());
    add_group(self, RESULTS_EACH * self->count, 1, 0, box_pawn());
}

static ovl_status create_together(const component_group *crowd, ovl_world *world)
{
    ovl_bulk_component_def def = ovl_default_bulk_component_def();
    def.count = (size_t)crowd->walkers.count;
    uint64_t *ids = allocate(def.count, sizeof *ids);
    for (size_t i = 0; i < def.count; i++)
        ids[i] = (uint64_t)crowd->first_id + i;
    def.shared = &crowd->def;
    def.positions = crowd->walkers.positions;
    def.user_data = ids;
    def.components = crowd->walkers.components;
    ovl_status created = ovl_create_components(world, &def, NULL);
    free(ids);
    return created;
}

static ovl_status read_together(const walkers *crowd, const walkers *results, ovl_world *world)
{
    ovl_bulk_transform_def transforms = ovl_default_bulk_transform_def();
    transforms.count = (size_t)crowd->count;
    transforms.components = crowd->components;
    transforms.positions = results->positions;
    transforms.rotations = results->rotations;
    TRY(ovl_get_transforms(world, &transforms, NULL));
    ovl_bulk_link_def links = ovl_default_bulk_link_def();
    links.capacity = (size_t)results->count / 2;
    links.components = results->components;
    return ovl_get_links(world, &links, &(size_t){0});
}

static ovl_status read_singly(const walkers *crowd, const walkers *results, const ovl_world *world)
{
    size_t listed = 0, room = (size_t)results->count;
    for (int32_t i = 0; i < crowd->count; i++) {
        ovl_transform pose;
        size_t count;
        TRY(ovl_get_transform(world, crowd->components[i], OVL_POSE, &pose));
        TRY(ovl_get_overlaps(world, crowd->components[i], results->components + listed, room - listed,
                             &count));
        results->positions[i] = pose.position;
        results->rotations[i] = pose.rotation;
        listed = count < room - listed ? listed + count : room;
    }
    return OVL_OK;
}

ovl_status play_one_by_one(workload *self, ovl_world *world)
{
    component_group *crowd = group_at(self, CROWD);
    const walkers *results = &group_at(self, RESULTS)->walkers;
    if (self->frame == 0)
        return self->plain ? create_together(crowd, world) : play_group(self, world, crowd, 0);
    TRY(self->plain ? read_together(&crowd->walkers, results, world)
                    : read_singly(&crowd->walkers, results, world));
    return play_group(self, world, crowd, self->frame);
}
