// An engine module: sweep and prune along x.
//
//     cc -O2 -shared -fPIC $(pkg-config --cflags overlap) sweep_and_prune.c -o sweep_and_prune.so
//     overlap bench crowd:10000 --threads 1 --engines overlap,./sweep_and_prune.so
#include <overlap/engine_module.h>

#include <math.h>
#include <stdlib.h>

typedef struct bounds {
    double low[3], high[3];
    uint32_t id;
    bool present;
} bounds;

typedef struct sweeper {
    uint32_t id_limit;
    bounds *by_id, *sorted;
    ovl_engine_pair *pairs;
    size_t capacity;
    ovl_engine_pairs list;
} sweeper;

static void destroy(void *engine)
{
    sweeper *self = engine;
    free(self->by_id);
    free(self->sorted);
    free(self->pairs);
    free(self);
}

static void *create(const ovl_engine_setup *setup)
{
    sweeper *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->id_limit = setup->id_limit;
    self->by_id = calloc(setup->id_limit, sizeof *self->by_id);
    self->sorted = calloc(setup->id_limit, sizeof *self->sorted);
    if (self->by_id && self->sorted)
        return self;
    destroy(self);
    return NULL;
}

// Bounds are a little wide, so that rounding cannot part two boxes that touch.
static void place(sweeper *self, const ovl_engine_box *boxes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const ovl_engine_box *box = &boxes[i];
        bounds *placed = &self->by_id[box->id];
        *placed = (bounds){.id = box->id, .present = true};
        for (int axis = 0; axis < 3; axis++) {
            double half = box->half[axis] + 1e-15 * (fabs(box->centre[axis]) + box->half[axis]);
            placed->low[axis] = box->centre[axis] - half;
            placed->high[axis] = box->centre[axis] + half;
        }
    }
}

static int by_low_x(const void *first, const void *second)
{
    double a = ((const bounds *)first)->low[0];
    double b = ((const bounds *)second)->low[0];
    return (a > b) - (a < b);
}

static bool meet_along(const bounds *a, const bounds *b, int axis)
{
    return a->low[axis] <= b->high[axis] && b->low[axis] <= a->high[axis];
}

static bool add_pair(sweeper *self, uint32_t first, uint32_t second)
{
    if (self->list.count == self->capacity) {
        size_t capacity = 2 * self->capacity + 1024;
        ovl_engine_pair *grown = realloc(self->pairs, capacity * sizeof *grown);
        if (!grown)
            return false;
        self->list.pairs = self->pairs = grown;
        self->capacity = capacity;
    }
    self->pairs[self->list.count++] = (ovl_engine_pair){first, second};
    return true;
}

static bool step(void *engine, const ovl_engine_frame *frame, double seconds_allowed, ovl_engine_found *found)
{
    (void)seconds_allowed; // there is one strategy, so there is no race
    sweeper *self = engine;
    for (size_t i = 0; i < frame->removed_count; i++)
        self->by_id[frame->removed[i]].present = false;
    place(self, frame->added, frame->added_count);
    place(self, frame->moved, frame->moved_count);

    bounds *end = self->sorted;
    for (uint32_t id = 0; id < self->id_limit; id++)
        if (self->by_id[id].present)
            *end++ = self->by_id[id];
    qsort(self->sorted, (size_t)(end - self->sorted), sizeof *end, by_low_x);

    self->list.count = 0;
    for (const bounds *a = self->sorted; a < end; a++)
        for (const bounds *b = a + 1; b < end && b->low[0] <= a->high[0]; b++)
            if (meet_along(a, b, 1) && meet_along(a, b, 2) && !add_pair(self, a->id, b->id))
                return false;
    *found = (ovl_engine_found){.lists = &self->list, .list_count = 1};
    return true;
}

const ovl_engine *ovl_engine_module(void)
{
    static const ovl_engine engine = {
        .version = OVL_ENGINE_VERSION, .create = create, .step = step, .destroy = destroy};
    return &engine;
}
