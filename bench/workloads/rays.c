// Levels that stand still, and nearest-hit rays across them in every frame.
#include "bench/workloads/rooms.h"

enum {
    MOST_RAYS = 10000,
    BODY_SPACING = 400,
    SHORT_REACH = 300,
    CELL = 100,
    HILL_CELLS = 32,
    HILL_HEIGHT = 2000
};

typedef struct range {
    ovl_vec3 size; // of the space that the rays cross
    double floor;  // they start above this
    bool is_short;
    uint32_t body_count;
    ovl_engine_box *boxes;
    ovl_engine_shape *shapes;
    float *points;
    uint32_t *triangles;
    size_t ray_count;
    ovl_engine_ray rays[MOST_RAYS];
    ovl_cast_def casts[MOST_RAYS];
    ovl_cast_hit hits[MOST_RAYS];
} range;

static range *create_range(workload *self, uint32_t body_count, ovl_vec3 size)
{
    range *state = allocate(1, sizeof *state);
    state->size = size;
    state->ray_count = (size_t)(self->count < MOST_RAYS ? self->count : MOST_RAYS);
    state->body_count = body_count;
    state->boxes = allocate(body_count, sizeof *state->boxes);
    state->shapes = allocate(body_count, sizeof *state->shapes);
    return self->state = state;
}

static void destroy(void *owned)
{
    range *state = owned;
    free(state->boxes);
    free(state->shapes);
    free(state->points);
    free(state->triangles);
    free(state);
}

static void create_bodies(workload *self)
{
    int32_t side = side_for(self->count, 3, BODY_SPACING);
    range *state = create_range(self, (uint32_t)self->count, ovl_vec(side, side, side));
    for (uint32_t id = 0; id < state->body_count; id++) {
        ovl_component_def def = ovl_default_component_def();
        double size[3];
        for (int axis = 0; axis < 3; axis++)
            size[axis] = random_between(self, 25, 100);
        const ovl_shape kinds[] = {ovl_box(size[0], size[1], size[2]), ovl_sphere(size[0]),
                                   ovl_capsule(size[0] / 2, size[0] / 2 + size[2])};
        def.user_data = id;
        def.shape = kinds[id % 3];
        def.transform.position = random_point(self, side, side);
        int32_t pitch = random_below(self, 180);
        def.transform.rotation = ovl_quat_from_angles(pitch, random_below(self, 360), 0);
        state->boxes[id] = flatten_part(&def, id, true, state->shapes);
    }
}

static void set_mesh(range *state, size_t point_count, size_t triangle_count)
{
    state->boxes->resting = true;
    *state->shapes = (ovl_engine_shape){.kind = OVL_ENGINE_MESH,
                                        .rotation = {0, 0, 0, 1},
                                        .points = state->points,
                                        .triangles = state->triangles,
                                        .point_count = point_count,
                                        .triangle_count = triangle_count};
}

// From 0 to 1 and back over each two whole numbers, smoothly.
static double wave(double at)
{
    double part = at - (double)(int64_t)at;
    part = (int64_t)at % 2 ? 1 - part : part;
    return part * part * (3 - 2 * part);
}

// Rough hills. Their grid is given as a general mesh, so that neither engine knows that it is one.
static void create_terrain(workload *self)
{
    size_t count = (size_t)self->count;
    uint32_t columns = (uint32_t)side_for((self->count + 1) / 2, 2, 1);
    uint32_t rows = ((uint32_t)count + 2 * columns - 1) / (2 * columns);
    size_t point_count = (size_t)(columns + 1) * (rows + 1);
    range *state = create_range(self, 1, ovl_vec(columns * CELL, rows * CELL, 1.5 * HILL_HEIGHT));
    state->floor = HILL_HEIGHT;
    state->points = allocate(point_count, 3 * sizeof *state->points);
    for (size_t i = 0; i < point_count; i++) {
        size_t column = i % (columns + 1), row = i / (columns + 1);
        double x = (double)column / HILL_CELLS, y = (double)row / HILL_CELLS;
        double hills = 0.6 * wave(x + y / 3) * wave(y + x / 5) + 0.35 * wave(2.7 * x) * wave(3.1 * y);
        state->points[3 * i] = (float)(column * CELL);
        state->points[3 * i + 1] = (float)(row * CELL);
        state->points[3 * i + 2] = (float)(HILL_HEIGHT * hills + random_below(self, CELL / 4));
    }
    state->triangles = allocate(count, 3 * sizeof *state->triangles);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t low = i / 2 + i / 2 / columns, high = low + columns + 2;
        const uint32_t halves[2][3] = {{low, low + 1, high}, {low, high, high - 1}};
        memcpy(&state->triangles[3 * (size_t)i], halves[i % 2], sizeof *halves);
    }
    set_mesh(state, point_count, count);
}

static void create_rooms(workload *self)
{
    rooms level = build_rooms(self);
    range *state = create_range(self, 1, level.size);
    state->points = level.points;
    state->triangles = level.triangles;
    set_mesh(state, level.point_count, level.triangle_count);
}

static void create_rooms_for_short_rays(workload *self)
{
    create_rooms(self);
    ((range *)self->state)->is_short = true;
}

// It is a float in each axis, so that an engine of floats gets the same ray.
static ovl_vec3 random_end(workload *self, double floor, double *numbers)
{
    const range *state = self->state;
    const double low[] = {0, 0, floor}, high[] = {state->size.x, state->size.y, state->size.z};
    for (int axis = 0; axis < 3; axis++)
        numbers[axis] =
            (float)(low[axis] + (high[axis] - low[axis]) * random_below(self, 1 << 24) / (1 << 24));
    return ovl_vec(numbers[0], numbers[1], numbers[2]);
}

// On a cube around the start.
static ovl_vec3 random_near_goal(workload *self, ovl_engine_ray *ray)
{
    int32_t face = random_below(self, 6);
    for (int axis = 0; axis < 3; axis++) {
        int32_t across = random_between(self, -SHORT_REACH, SHORT_REACH),
                out = face % 2 ? SHORT_REACH : -SHORT_REACH;
        ray->goal[axis] = (float)(ray->start[axis] + (axis == face / 2 ? out : across));
    }
    return ovl_vec(ray->goal[0], ray->goal[1], ray->goal[2]);
}

static void aim(workload *self)
{
    range *state = self->state;
    for (size_t i = 0; i < state->ray_count; i++) {
        state->casts[i] = ovl_default_cast_def();
        state->casts[i].start.transform.position = random_end(self, state->floor, state->rays[i].start);
        state->casts[i].goal = state->is_short ? random_near_goal(self, &state->rays[i])
                                               : random_end(self, 0, state->rays[i].goal);
    }
}

static ovl_status add_body(workload *self, ovl_world *world, const ovl_engine_box *box,
                           const ovl_engine_shape *shape)
{
    ovl_component_def def = ovl_default_component_def();
    TRY(ovl_apply_profile(&def.filter, OVL_PROFILE_BLOCK_ALL));
    def.filter.events = false;
    def.user_data = box->id;
    if (shape->kind == OVL_ENGINE_MESH)
        return spawn_mesh(self, world, shape, def);
    ovl_placed_shape placed = unflatten(box, shape);
    def.shape = placed.shape;
    def.transform = placed.transform;
    return spawn(world, def, NULL, NULL);
}

static ovl_status submit(workload *self, ovl_world *world)
{
    range *state = self->state;
    if (self->frame == 0) {
        for (uint32_t id = 0; id < state->body_count; id++)
            TRY(add_body(self, world, &state->boxes[id], &state->shapes[id]));
        return OVL_OK;
    }
    TRY(ovl_cast_nearest_batch(world, state->casts, state->ray_count, state->hits, NULL));
    for (size_t i = 0; i < state->ray_count; i++) {
        const ovl_cast_hit *found = &state->hits[i];
        const query_answer hit = {found->user_data, found->contact, 0};
        report_ray(self, "ray", state->casts[i].start.transform.position, state->casts[i].goal,
                   found->component.generation ? &hit : NULL);
    }
    return OVL_OK;
}

static void flatten(workload *self, flat_frame *frame)
{
    static const uint32_t meets_nothing[OVL_CHANNEL_COUNT];
    const range *state = self->state;
    frame->id_limit = state->body_count;
    frame->added = state->boxes;
    frame->added_count = self->frame == 0 ? state->body_count : 0;
    frame->shapes = state->shapes;
    frame->meets = meets_nothing;
    frame->rays = state->rays;
    frame->ray_count = self->frame == 0 ? 0 : state->ray_count;
}

const workload_kind rays_workload = {create_bodies, aim, submit, flatten, destroy};
const workload_kind mesh_rays_workload = {create_terrain, aim, submit, flatten, destroy};
const workload_kind room_rays_workload = {create_rooms, aim, submit, flatten, destroy};
const workload_kind short_rays_workload = {create_rooms_for_short_rays, aim, submit, flatten, destroy};
