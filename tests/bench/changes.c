// An engine module that gives only changes, which it finds by trying every pair.
//
// With CERTAIN set its pairs are exact. Otherwise they are those within a margin, so that a pair begins and
// ends while the module has nothing to say of it.
#include <overlap/engine_module.h>

#include <math.h>
#include <stdlib.h>

#define MARGIN (CERTAIN ? 0 : 20)

typedef struct engine {
    size_t limit;
    ovl_engine_box *boxes;
    bool *present;
    bool *paired; // a square of them
    ovl_engine_pair *pairs[2];
    ovl_engine_pairs lists[2]; // lost, and gained
} engine;

static void destroy(void *state)
{
    engine *self = state;
    free(self->boxes);
    free(self->present);
    free(self->paired);
    free(self->pairs[0]);
    free(self->pairs[1]);
    free(self);
}

static void *create(const ovl_engine_setup *setup)
{
    size_t limit = setup->id_limit;
    engine *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (engine){.limit = limit,
                     .boxes = calloc(limit, sizeof *self->boxes),
                     .present = calloc(limit, sizeof(bool)),
                     .paired = calloc(limit * limit, sizeof(bool)),
                     .pairs = {calloc(limit * limit, sizeof(ovl_engine_pair)),
                               calloc(limit * limit, sizeof(ovl_engine_pair))}};
    if (self->boxes && self->present && self->paired && self->pairs[0] && self->pairs[1])
        return self;
    destroy(self);
    return NULL;
}

static bool are_near(const ovl_engine_box *first, const ovl_engine_box *second)
{
    for (int axis = 0; axis < 3; axis++)
        if (fabs(second->centre[axis] - first->centre[axis]) >
            first->half[axis] + second->half[axis] + MARGIN)
            return false;
    return !first->resting || !second->resting;
}

static void place(engine *self, const ovl_engine_box *boxes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        self->boxes[boxes[i].id] = boxes[i];
        self->present[boxes[i].id] = true;
    }
}

static void set_paired(engine *self, size_t first, size_t second, bool paired)
{
    self->paired[first * self->limit + second] = self->paired[second * self->limit + first] = paired;
}

static bool step(void *state, const ovl_engine_frame *frame, double seconds_allowed, ovl_engine_found *found)
{
    (void)seconds_allowed;
    engine *self = state;
    for (size_t i = 0; i < frame->removed_count; i++) {
        self->present[frame->removed[i]] = false;
        for (size_t other = 0; other < self->limit; other++)
            set_paired(self, frame->removed[i], other, false);
    }
    place(self, frame->added, frame->added_count);
    place(self, frame->moved, frame->moved_count);
    for (int gained = 0; gained < 2; gained++)
        self->lists[gained] = (ovl_engine_pairs){self->pairs[gained], 0, CERTAIN};
    for (uint32_t id = 0; id < self->limit; id++) {
        for (uint32_t other = 0; other < id; other++) {
            bool near =
                self->present[id] && self->present[other] && are_near(&self->boxes[id], &self->boxes[other]);
            if (near == self->paired[id * self->limit + other])
                continue;
            set_paired(self, id, other, near);
            self->pairs[near][self->lists[near].count++] = (ovl_engine_pair){id, other};
        }
    }
    *found = (ovl_engine_found){.lists = &self->lists[1], .list_count = 1};
    return true;
}

static void lost_pairs(void *state, ovl_engine_found *lost)
{
    *lost = (ovl_engine_found){.lists = ((engine *)state)->lists, .list_count = 1};
}

const ovl_engine *ovl_engine_module(void)
{
    static const ovl_engine module = {.version = OVL_ENGINE_VERSION,
                                      .features = OVL_ENGINE_CHANGES,
                                      .create = create,
                                      .step = step,
                                      .destroy = destroy,
                                      .lost_pairs = lost_pairs};
    return &module;
}
