#include "query/costs.h"

#include "scene/bodies.h"
#include "scene/hierarchy.h"

typedef struct asker {
    const ovl_scene *scene;
    uint32_t component;
} asker;

static void count_both(const ovl_scene *scene, ovl_cost cost, uint32_t a, uint32_t b)
{
    ovl_count_cost(scene, cost, a);
    ovl_count_cost(scene, cost, b);
}

static double count_candidate(void *context, uint32_t other)
{
    const asker *self = context;
    const ovl_scene *scene = self->scene;
    const ovl_pairing *own = &scene->pairings.items[self->component], *theirs = &scene->pairings.items[other];
    if (other == self->component || !(own->meets >> theirs->channel & theirs->meets >> own->channel & 1))
        return 1;
    count_both(scene, OVL_COST_CANDIDATE, self->component, other);
    if ((own->has_ignores | theirs->has_ignores) && ovl_either_ignores(scene, self->component, other))
        count_both(scene, OVL_COST_IGNORED, self->component, other);
    return 1;
}

static void count_around(const ovl_scene *scene, const ovl_broadphase *index, uint32_t component)
{
    const ovl_pairing *pairing = &scene->pairings.items[component];
    ovl_volume volume = ovl_volume_of(scene, component);
    ovl_extent extent = ovl_extent_of(&volume);
    ovl_search search = {ovl_add(volume.position, extent.centre),
                         extent.reach,
                         {0, 0, 0},
                         pairing->meets,
                         1U << pairing->channel};
    ovl_broadphase_search(index, &search, count_candidate, &(asker){scene, component});
}

void ovl_count_candidates(const ovl_scene *scene, const ovl_broadphase *index, const uint32_t *components,
                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t top = components[i];
        if (top == OVL_NONE || !ovl_has(scene, top, OVL_ALIVE))
            continue;
        for (uint32_t at = top; at != OVL_NONE; at = ovl_next_in_subtree(scene, top, at))
            if (ovl_has(scene, at, OVL_SOLID))
                count_around(scene, index, at);
    }
}

double ovl_visit_and_count(void *counted, uint32_t component)
{
    const ovl_counted_visitor *self = counted;
    if (component != self->mover) {
        ovl_count_cost(self->scene, OVL_COST_CAST, component);
        if (self->mover != OVL_NONE)
            ovl_count_cost(self->scene, OVL_COST_CAST, self->mover);
    }
    return self->visit(self->context, component);
}
