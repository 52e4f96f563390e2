// A trigger, and inside it an actor whose root has every other component as a child. Odd frames destroy
// the children, oldest first, which is the worst order for a list that closes its gaps. Even frames
// make them again.
#include "bench/workloads/workload.h"

enum {
    SPACING = 100,
    TRIGGER_ID = 0,
    ROOT_ID = 1,
    FIRST_CHILD_ID = 2
};

typedef struct family {
    int32_t across;
    ovl_actor actor;
    ovl_component components[];
} family;

static void create(workload *self)
{
    family *state = allocate(1, sizeof *state + (size_t)self->count * sizeof *state->components);
    state->across = side_for(self->count, 3, 1) + 1;
    self->state = state;
}

static void advance(workload *self)
{
    (void)self;
}

static ovl_status make_trigger_and_root(const workload *self, ovl_world *world)
{
    family *state = self->state;
    double reach = state->across * SPACING;
    ovl_component_def def = ovl_default_component_def();
    def.user_data = TRIGGER_ID;
    def.shape = ovl_box(reach, reach, reach);
    TRY(spawn(world, def, NULL, NULL));
    def = ovl_default_component_def();
    def.user_data = ROOT_ID;
    return self->count > ROOT_ID ? spawn(world, def, NULL, &state->actor) : OVL_OK;
}

static ovl_status make_child(family *state, ovl_world *world, int32_t id)
{
    int32_t row = id / state->across;
    int32_t layer = row / state->across;
    ovl_component_def def = ovl_default_component_def();
    def.actor = state->actor;
    def.user_data = (uint64_t)id;
    def.shape = ovl_box(25, 25, 25);
    def.transform.position =
        ovl_vec(id % state->across * SPACING, row % state->across * SPACING, layer * SPACING);
    return ovl_create_component(world, &def, &state->components[id]);
}

static ovl_status submit(workload *self, ovl_world *world)
{
    family *state = self->state;
    if (self->frame == 0)
        TRY(make_trigger_and_root(self, world));
    for (int32_t id = FIRST_CHILD_ID; id < self->count; id++)
        TRY(self->frame % 2 ? ovl_destroy_component(world, state->components[id])
                            : make_child(state, world, id));
    return OVL_OK;
}

const workload_kind dismantle_workload = {create, advance, submit, NULL, free};
