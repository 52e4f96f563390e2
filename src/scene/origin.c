// Floats 1e12 from their origin are 65,536 apart, which would make every body of a crowd there a
// candidate for every other. So the origin follows the median body. Events never depend on it.
#include "scene/bodies.h"

enum {
    SAMPLES = 15,
    MEASURES = 4 // x, y, z and size
};

typedef struct sample {
    double sorted[MEASURES][SAMPLES];
    size_t count;
} sample;

static void add_to_sample(sample *self, const double values[MEASURES])
{
    for (int measure = 0; measure < MEASURES; measure++) {
        double *sorted = self->sorted[measure];
        size_t at = self->count;
        for (; at > 0 && sorted[at - 1] > values[measure]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = values[measure];
    }
    self->count++;
}

// Takes the first shaped component from each stretch of slots, where it is about to be.
static void take_sample(const ovl_scene *scene, sample *self)
{
    self->count = 0;
    for (size_t stretch = 0; stretch < SAMPLES; stretch++) {
        size_t end = scene->states.count * (stretch + 1) / SAMPLES;
        for (uint32_t slot = (uint32_t)(scene->states.count * stretch / SAMPLES); slot < end; slot++) {
            const ovl_body *body = &scene->bodies.items[slot];
            unsigned queued = scene->states.items[slot].queued;
            bool leaving = (queued & (OVL_POSITION | OVL_POSITION << OVL_RELATIVE_SHIFT)) == OVL_POSITION;
            ovl_vec3 at = leaving ? scene->goals.items[slot] : body->position;
            if (ovl_kind_of(scene, slot) != OVL_SHAPE_NONE && ovl_length(at) < 2 * OVL_MAX_COORDINATE) {
                add_to_sample(self, (double[]){at.x, at.y, at.z, ovl_largest(body->size)});
                break;
            }
        }
    }
}

static ovl_vec3 position_ranked(const sample *self, size_t rank)
{
    return (ovl_vec3){self->sorted[0][rank], self->sorted[1][rank], self->sorted[2][rank]};
}

void ovl_follow_crowd(ovl_scene *scene)
{
    ovl_broadphase *broadphase = &scene->broadphase;
    sample crowd;
    take_sample(scene, &crowd);
    if (crowd.count == 0)
        return;
    ovl_vec3 median = position_ranked(&crowd, crowd.count / 2);
    double distance = ovl_largest(ovl_abs(ovl_sub(median, broadphase->origin)));
    double spread = ovl_largest(
        ovl_sub(position_ranked(&crowd, 3 * crowd.count / 4), position_ranked(&crowd, crowd.count / 4)));
    bool blurred = distance * 0x1p-18 > crowd.sorted[3][crowd.count / 2];
    if (!blurred || distance <= 8 * spread)
        return;

    broadphase->origin = median;
    for (uint32_t slot = 0; slot < scene->states.count; slot++)
        if (broadphase->tree.proxies.items[slot].place != OVL_ABSENT)
            ovl_broadphase_replace(broadphase, slot, ovl_bounds_of(scene, slot));
    ovl_tree_rebuild(&broadphase->tree);
}
