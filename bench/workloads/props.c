#include "bench/workloads/props.h"

ovl_component_def pawn(ovl_shape shape)
{
    ovl_component_def def = ovl_default_component_def();
    def.shape = shape;
    def.filter.channel = OVL_CHANNEL_PAWN;
    return def;
}

ovl_component_def box_pawn(void)
{
    return pawn(ovl_box(40, 40, 90));
}

ovl_component_def sensor(ovl_shape shape, double yaw)
{
    ovl_component_def def = ovl_default_component_def();
    def.shape = shape;
    def.transform.rotation = ovl_quat_from_angles(0, yaw, 0);
    def.filter.channel = SENSOR_CHANNEL;
    memset(def.filter.responses, OVL_IGNORE, sizeof def.filter.responses);
    def.filter.responses[OVL_CHANNEL_PAWN] = OVL_OVERLAP;
    return def;
}

int32_t crowd_side(int32_t count)
{
    return side_for(count, 2, SPACING);
}

int32_t map_side(const workload *self)
{
    return crowd_side(self->count > BYSTANDERS ? self->count : BYSTANDERS);
}

int32_t a_few(const workload *self)
{
    return (self->count + 99) / 100;
}

component_group *add_crowd(workload *self, int32_t count, ovl_component_def def)
{
    return add_group(self, count, crowd_side(count), WALK, def);
}

component_group *add_walls(workload *self, int32_t count, int32_t side, ovl_shape largest)
{
    ovl_component_def def = ovl_default_component_def();
    ovl_apply_profile(&def.filter, OVL_PROFILE_BLOCK_ALL);
    def.filter.events = false;
    def.shape = largest;
    component_group *walls = add_group(self, count, side, 0, def);
    walls->assorted = true;
    return walls;
}

ovl_status play_usual(workload *self, ovl_world *world)
{
    return play_groups(self, world, self->frame);
}
