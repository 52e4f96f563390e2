#include "bench/workloads/extremes.h"

#include "bench/workloads/props.h"

void plan_arenas(workload *self)
{
    const int32_t arenas = 64;
    double spacing = self->plain ? 2 * crowd_side(self->count / arenas + 1) : 1e9;
    for (int32_t i = 0; i < arenas && i < self->count; i++)
        shift_group(add_crowd(self, (self->count + arenas - 1 - i) / arenas, box_pawn()), i * spacing, 0);
}

// The filters differ only in channels that nothing is on, so the twin has the same events.
void plan_filters(workload *self)
{
    const int32_t side = crowd_side(BYSTANDERS);
    for (int32_t i = 0; i < 100 + a_few(self); i++) {
        ovl_component_def def = box_pawn();
        for (int32_t bit = 0, kind = self->plain ? i % 4 : i; bit < 12; bit++)
            def.filter.responses[OVL_CHANNEL_COUNT - 1 - bit] = kind >> bit & 1 ? OVL_BLOCK : OVL_OVERLAP;
        add_group(self, 1, side, WALK, def);
    }
    shift_group(add_group(self, self->count, 20, 1, sensor(ovl_sphere(10), 0)), -side, 0);
}

void plan_ignores(workload *self)
{
    int32_t side = crowd_side(self->count);
    add_group(self, self->count, side, 0, box_pawn());
    add_group(self, 1, 100, 1, sensor(ovl_box(side + 100, side + 100, 100), 0));
}

ovl_status play_ignores(workload *self, ovl_world *world)
{
    TRY(play_usual(self, world));
    if (self->frame > 0 || self->plain)
        return OVL_OK;
    ovl_change_def change = ovl_default_change_def();
    change.set_ignores = true;
    change.ignore_count = self->count < OVL_MAX_IGNORES ? (size_t)self->count : OVL_MAX_IGNORES;
    ovl_actor *actors = allocate(change.ignore_count, sizeof *actors);
    change.ignores = actors;
    ovl_status status = OVL_OK;
    for (size_t i = 0; i < change.ignore_count && status == OVL_OK; i++) {
        ovl_component_info info = {0};
        status = ovl_get_component(world, group_at(self, 0)->walkers.components[i], &info);
        actors[i] = info.actor;
    }
    if (status == OVL_OK)
        status = ovl_change_component(world, group_at(self, 1)->walkers.components[0], &change);
    free(actors);
    return status;
}

// The first group is of walls, and the second of pawns.
static component_group *add_level(workload *self)
{
    int32_t side = 2 * map_side(self);
    component_group *walls = add_walls(self, self->count, side, ovl_box(120, 120, 150));
    add_group(self, BYSTANDERS, side, WALK, box_pawn());
    return walls;
}

void plan_zone_rollback(workload *self)
{
    component_group *walls = add_level(self);
    walls->def.filter.events = true;
    walls->def.filter.responses[OVL_CHANNEL_PAWN] = OVL_IGNORE;
    ovl_component_def zone = ovl_default_component_def();
    zone.shape = ovl_box(walls->walkers.side, walls->walkers.side, 100);
    add_group(self, !self->plain, 0, 0, zone);
    cliff_state_of(self)->frames_rolled_back = 1;
}

// One pawn leaves the zone in each odd frame.
static ovl_status play_in_zone(workload *self, ovl_world *world, int64_t frame)
{
    const component_group *pawns = group_at(self, 1);
    TRY(play_groups(self, world, frame));
    return frame % 2 ? submit_move(self, world, pawns->walkers.components[0], ovl_vec(0, 0, 900)) : OVL_OK;
}

ovl_status play_zone_rollback(workload *self, ovl_world *world)
{
    return roll_back(self, world, play_in_zone);
}

void plan_barrels(workload *self)
{
    self->stepless = true;
}

static ovl_status create_barrels(workload *self, ovl_world *world)
{
    int32_t corners = self->count < OVL_MAX_HULL_CORNERS ? self->count : OVL_MAX_HULL_CORNERS;
    size_t sides = (size_t)(self->plain ? corners / 20 : corners / 2);
    sides = sides < 3 ? 3 : sides;
    ovl_vec3 *points = allocate(2 * sides, sizeof *points);
    for (size_t i = 0; i < sides; i++) {
        ovl_quat yaw = ovl_quat_from_angles(0, 360 * (double)i / (double)sides, 0);
        points[2 * i] = ahead(ovl_vec(0, 0, -50), yaw, 50);
        points[2 * i + 1] = ahead(ovl_vec(0, 0, 50), yaw, 50);
    }
    ovl_geometry_def hull = ovl_default_geometry_def();
    hull.points = points;
    hull.point_count = 2 * sides;
    ovl_geometry *barrel;
    ovl_status made = ovl_create_geometry(&hull, &barrel, &self->refusal);
    free(points);
    TRY(made);
    ovl_component_def def = ovl_default_component_def();
    ovl_apply_profile(&def.filter, OVL_PROFILE_BLOCK_ALL);
    def.geometry = barrel;
    for (int i = 0; i < 2 && made == OVL_OK; i++)
        made = create_lone(self, world, def);
    ovl_release_geometry(barrel);
    return made;
}

ovl_status play_barrels(workload *self, ovl_world *world)
{
    if (self->frame == 0)
        return create_barrels(self, world);
    ovl_move_def down = ovl_default_move_def();
    down.sweep = true;
    for (int i = 0; i < 50; i++) {
        ovl_vec3 place = random_point(self, 20, 1);
        down.transform.position = ovl_vec(place.x, place.y, 50);
        TRY(ovl_move_to(world, cliff_state_of(self)->lone, ovl_vec(place.x, place.y, 120)));
        TRY(ovl_move(world, cliff_state_of(self)->lone, &down, NULL));
    }
    return OVL_OK;
}

void plan_spikes(workload *self)
{
    add_level(self);
}

ovl_status play_spikes(workload *self, ovl_world *world)
{
    const walkers *walls = &group_at(self, 0)->walkers;
    TRY(play_usual(self, world));
    for (int32_t i = 0; self->frame > 0 && i < 20; i++) {
        int32_t any = random_below(self, walls->count);
        TRY(submit_move(self, world, walls->components[self->plain ? i % walls->count : any],
                        random_point(self, walls->side, 1)));
    }
    return OVL_OK;
}

void plan_burst(workload *self)
{
    component_group *walls = add_level(self);
    if (self->plain)
        walls->walkers.count = 0;
}

// All of the burst is in the first frame, and so is the long wait after it.
ovl_status play_burst(workload *self, ovl_world *world)
{
    const walkers *walls = &group_at(self, 0)->walkers;
    TRY(play_usual(self, world));
    if (self->frame > 0)
        return OVL_OK;
    TRY(step_world(self, world));
    for (int32_t i = 0; i < walls->count; i++)
        TRY(ovl_destroy_component(world, walls->components[i]));
    for (int step = 0; step < 2000; step++)
        TRY(ovl_step(world));
    return ovl_set_frame(world, 0);
}
