// Searches among the candidates that a step has found for a turn, in place of the trees.
#include "query/view.h"

enum {
    FEWEST_TO_SORT = 3
};

void ovl_search_box_in_view(const ovl_view *view, const ovl_extent *box, const ovl_extent *foreseen,
                            ovl_visitor *visit, void *context)
{
    ovl_counted_visitor counted;
    ovl_count_visits(view, &counted, &visit, &context);
    if (view->candidates &&
        ovl_largest(ovl_sub(ovl_add(ovl_abs(ovl_sub(box->centre, foreseen->centre)), box->reach),
                            foreseen->reach)) <= 0) {
        for (uint32_t i = 0; i < view->candidates->count; i++)
            visit(context, view->candidates->components[i]);
        return;
    }
    ovl_search search = {box->centre, box->reach, {0, 0, 0}, view->channels, view->meeting};
    ovl_broadphase_search(view->index, &search, visit, context);
}

// A search, made ready to find when it meets bounds.
typedef struct approach {
    ovl_vec3 centre, reach;
    ovl_vec3 ahead, behind; // the time that it takes to close a unit gap on that side, or a great deal
    ovl_vec3 travel;
    double radius; // seen from above; negative unless it is round from there
} approach;

static inline double time_to_close(double speed)
{
    return 1 / ovl_max(speed, 1e-200);
}

static inline bool is_round_from_above(ovl_shape_kind kind, ovl_quat rotation)
{
    return kind == OVL_SHAPE_SPHERE || (kind == OVL_SHAPE_CAPSULE && rotation.x == 0 && rotation.y == 0);
}

static approach make_approach(const ovl_search *search, const ovl_volume *mover)
{
    const ovl_vec3 way = search->travel;
    double slack = 1e-7 * (ovl_taxicab_length(search->reach) + ovl_taxicab_length(way)) +
                   0x1p-48 * ovl_taxicab_length(search->centre);
    ovl_vec3 rates = {time_to_close(fabs(way.x)), time_to_close(fabs(way.y)), time_to_close(fabs(way.z))};
    const double never = 1e200;
    return (approach){search->centre,
                      ovl_grow(search->reach, slack),
                      {way.x > 0 ? rates.x : never, way.y > 0 ? rates.y : never, way.z > 0 ? rates.z : never},
                      {way.x < 0 ? rates.x : never, way.y < 0 ? rates.y : never, way.z < 0 ? rates.z : never},
                      way,
                      is_round_from_above(mover->kind, mover->rotation) ? search->reach.x + slack : -1};
}

// No later than the time at which it meets a body in a box, and over 1 if it plainly never does.
static inline double enter_box(const approach *self, ovl_vec3 offset, ovl_vec3 reach)
{
    reach = ovl_grow(ovl_add(reach, self->reach), 1e-7 * ovl_largest(reach));
    ovl_vec3 times = ovl_upper(ovl_mul(ovl_sub(offset, reach), self->ahead),
                               ovl_mul(ovl_sub(ovl_negate(offset), reach), self->behind));
    return ovl_max(ovl_largest(times), 0);
}

// The same for two that are round from above. In a crowd their boxes would overlap.
static inline double enter_circle(const approach *self, ovl_vec3 offset, const ovl_vec3 *size)
{
    double squared = offset.x * offset.x + offset.y * offset.y;
    double closing = offset.x * self->travel.x + offset.y * self->travel.y;
    double radius = self->radius + size->x + 2e-7 * size->z;
    if (squared <= radius * radius)
        return 0;
    double gap = squared - radius * sqrt(squared); // times the distance, as `closing` is
    return ovl_max(gap, 0) / ovl_max(closing, ovl_max(gap, 0) / 2 + 1e-300);
}

static inline double entry_time(const approach *self, const ovl_view *view, uint32_t component)
{
    const ovl_scene *scene = view->scene;
    ovl_vec3 position;
    ovl_shape_kind kind = ovl_kind_of(scene, component);
    if (self->radius >= 0 && is_round_from_above(kind, ovl_body_rotation(scene, component)) &&
        ovl_find_shifted_body(view->turn, scene, component, &position))
        return enter_circle(self, ovl_sub(position, self->centre), &scene->bodies.items[component].size);
    ovl_volume body = ovl_volume_in(view, component);
    if (!ovl_is_tame(body.position) || !ovl_is_tame(body.size))
        return 0;
    ovl_vec3 offset = ovl_sub(body.position, self->centre);
    if (self->radius >= 0 && is_round_from_above(kind, body.rotation))
        return enter_circle(self, offset, &body.size);
    ovl_extent extent = ovl_extent_of(&body);
    return enter_box(self, ovl_add(offset, extent.centre), extent.reach);
}

// Candidates are for all that each turn might do. Once the earlier ones are over, few are still in the way.
void ovl_search_candidates(const ovl_view *view, const ovl_search *search, const ovl_volume *mover,
                           ovl_visitor *visit, void *context)
{
    struct {
        double time;
        uint32_t component;
    } sorted[OVL_MOST_CANDIDATES];
    const bool sorts = view->candidates->count >= FEWEST_TO_SORT && ovl_is_tame(search->centre) &&
                       ovl_is_tame(search->reach);
    approach aimed;
    if (sorts)
        aimed = make_approach(search, mover);
    uint32_t count = 0;
    for (uint32_t i = 0; i < view->candidates->count; i++) {
        uint32_t component = view->candidates->components[i], at = count;
        double time = sorts ? entry_time(&aimed, view, component) : 0;
        if (time > 1)
            continue;
        for (count++; at > 0 && sorted[at - 1].time > time; at--)
            sorted[at] = sorted[at - 1];
        sorted[at].time = time;
        sorted[at].component = component;
    }
    double limit = ovl_is_in_vain(view) ? -1 : 1;
    for (uint32_t i = 0; i < count && sorted[i].time <= limit; i++)
        limit = ovl_min(limit, visit(context, sorted[i].component));
}
