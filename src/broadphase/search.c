// One search: a box, in place or on its way along a line, through both trees, the nearer nodes first.
//
// The slab test is made safe for floats as in Ize, "Robust BVH Ray Traversal", 2013.
#include "broadphase/search.h"

#include "scene/bodies.h"

enum {
    MOST_PENDING = 256 // seven for each level of two trees, with room to spare
};

// A straight part of the way, in float space. Distances along it are measured on its longest axis.
typedef struct ray {
    ovl_quad leading[3], trailing[3]; // the box's faces at the start, on each axis
    ovl_quad entry_rate[3], exit_rate[3];
    size_t entry_faces[3], exit_faces[3]; // where in a node those of its children lie, as byte offsets
    bool backwards[3];
    double length;
} ray;

typedef struct searcher {
    const ovl_broadphase *broadphase;
    const ovl_search *search;
    ovl_visitor *visit;
    void *context;
    uint32_t groups;
    double fraction;   // of the travel that is still of interest
    double begin, end; // the fractions that the ray covers
    ray ray;
    float limit; // the distance along the ray that is still of interest
} searcher;

static void aim(ray *self, ovl_vec3 start, ovl_vec3 travel, ovl_vec3 reach)
{
    ovl_aabb box = ovl_measure(ovl_narrow_vector(start), ovl_narrow_vector(reach), 0).box;
    self->length = ovl_largest(ovl_abs(travel));
    const double parts[3] = {travel.x, travel.y, travel.z};
    for (int axis = 0; axis < 3; axis++) {
        // A slope too slight for the slack to notice stands in for none, so that nothing divides by zero.
        bool backwards = self->backwards[axis] = parts[axis] < 0;
        float rate = fabs(parts[axis]) > 1e-12 * self->length ? (float)(self->length / parts[axis])
                     : backwards                              ? -1e12F
                                                              : 1e12F;
        size_t low = offsetof(ovl_tree_node, low) + (size_t)axis * sizeof(float[OVL_FAN]);
        size_t high = offsetof(ovl_tree_node, high) + (size_t)axis * sizeof(float[OVL_FAN]);
        self->leading[axis] = ovl_splat(backwards ? box.low[axis] : box.high[axis]);
        self->trailing[axis] = ovl_splat(backwards ? box.high[axis] : box.low[axis]);
        self->entry_faces[axis] = backwards ? high : low;
        self->exit_faces[axis] = backwards ? low : high;
        self->entry_rate[axis] = ovl_splat(rate * (1 - 0x1p-20F));
        self->exit_rate[axis] = ovl_splat(rate);
    }
}

static void set_limit(searcher *self)
{
    double share =
        self->fraction < self->end ? (self->fraction - self->begin) / (self->end - self->begin) : 1;
    self->limit = self->fraction < self->begin ? -1 : (float)(share * self->ray.length);
}

// Gives the distance at which the ray enters each child, and returns a bit for each that it wants and meets.
static inline uint32_t enter_children(const searcher *self, const ovl_tree_node *node, float entries[OVL_FAN])
{
    const ray *way = &self->ray;
    uint32_t met = 0;
    for (int first = 0; first < OVL_FAN; first += 4) {
        const char *faces = (const char *)node + (size_t)first * sizeof(float);
        ovl_quad entry = ovl_splat(0), exit = ovl_splat(self->limit);
        for (int axis = 0; axis < 3; axis++) {
            ovl_quad near = ovl_load_quad((const float *)(faces + way->entry_faces[axis]));
            ovl_quad far = ovl_load_quad((const float *)(faces + way->exit_faces[axis]));
            entry = ovl_quad_max(entry, (near - way->leading[axis]) * way->entry_rate[axis]);
            exit = ovl_quad_min(exit, (far - way->trailing[axis]) * way->exit_rate[axis]);
        }
        ovl_int_quad wanted = (ovl_load_ints(&node->groups[first]) & (int32_t)self->groups) != 0;
        met |= ovl_mask_bits(wanted & (entry <= exit)) << first;
        memcpy(entries + first, &entry, sizeof entry);
    }
    return met;
}

// The moving tree holds margins, which are much larger than the bodies.
static bool meets_bounds(const searcher *self, const ovl_bounds *bounds)
{
    const ray *way = &self->ray;
    float entry = 0, exit = self->limit;
    for (int axis = 0; axis < 3; axis++) {
        float near = way->backwards[axis] ? bounds->high[axis] : bounds->low[axis];
        float far = way->backwards[axis] ? bounds->low[axis] : bounds->high[axis];
        entry = ovl_maxf(entry, (near - way->leading[axis][0]) * way->entry_rate[axis][0]);
        exit = ovl_minf(exit, (far - way->trailing[axis][0]) * way->exit_rate[axis][0]);
    }
    return entry <= exit;
}

// A way that crosses gaps is several rays. A body belongs to the one in which the box first comes near it.
static bool belongs_to_ray(const searcher *self, uint32_t component)
{
    const ovl_search *search = self->search;
    ovl_volume volume = ovl_volume_of(self->broadphase->scene, component);
    if (!ovl_is_measurable(volume.position, ovl_abs(volume.size)))
        return self->begin == 0;
    ovl_extent extent = ovl_extent_of(&volume);
    ovl_vec3 offset = ovl_add(ovl_sub(volume.position, search->centre), extent.centre);
    ovl_vec3 reach = ovl_add(extent.reach, search->reach);
    reach = ovl_grown(reach, 0.75 * ovl_search_slack(search) + 1e-7 * ovl_largest(reach));
    const double axes[3][3] = {{offset.x, reach.x, search->travel.x},
                               {offset.y, reach.y, search->travel.y},
                               {offset.z, reach.z, search->travel.z}};
    double time = 0;
    for (int axis = 0; axis < 3; axis++) {
        double gap = fabs(axes[axis][0]) - axes[axis][1], speed = fabs(axes[axis][2]);
        time = gap > 0 ? ovl_max(time, gap < speed ? gap / speed : 1) : time;
    }
    return time >= self->begin && (time < self->end || self->end == 1);
}

static void visit_proxy(searcher *self, uint32_t proxy, unsigned tree)
{
    if ((tree == OVL_MOVING_TREE && !meets_bounds(self, &self->broadphase->bounds.items[proxy])) ||
        ((self->begin > 0 || self->end < 1) && !belongs_to_ray(self, proxy)))
        return;
    double fraction = self->visit(self->context, proxy);
    if (fraction < self->fraction) {
        self->fraction = fraction;
        set_limit(self);
    }
}

// A node or proxy that the ray has yet to enter.
typedef struct pending {
    float entry;
    uint32_t target : 25, tree : 1, level : 6; // 0 for a proxy, 1 for a leaf
} pending;

// Puts a node's children on the stack, the nearest on top. Returns the new top.
static inline pending *push_children(const searcher *self, pending parent, pending *top)
{
    const ovl_broadphase *broadphase = self->broadphase;
    const ovl_tree_node *nodes = broadphase->trees[parent.tree].nodes.items, *node = &nodes[parent.target];
    const pending *bottom = top;
    float entries[OVL_FAN];
    parent.level--;
    for (uint32_t met = enter_children(self, node, entries); met; met &= met - 1) {
        unsigned child = ovl_trailing_zeros(met);
        pending next = parent, *at = top++;
        next.entry = entries[child];
        next.target = node->children[child] & 0x1FFFFFF;
        if (next.level > 0)
            ovl_prefetch_bytes(&nodes[next.target], sizeof *nodes);
        else if (next.tree == OVL_MOVING_TREE)
            ovl_prefetch(&broadphase->bounds.items[next.target]);
        else
            ovl_prefetch_body(broadphase->scene, next.target);
        for (; at > bottom && at[-1].entry < next.entry; at--)
            *at = at[-1];
        *at = next;
    }
    return top;
}

static void follow_ray(searcher *self)
{
    const ovl_broadphase *broadphase = self->broadphase;
    pending stack[MOST_PENDING], *top = stack;
    for (unsigned tree = 2; tree-- > 0;)
        if (broadphase->groups.occupied[tree] & self->groups)
            *top++ = (pending){0, broadphase->trees[tree].root & 0x1FFFFFF, tree & 1,
                               (broadphase->trees[tree].height + 1) & 63};
    while (top > stack) {
        pending next = *--top;
        OVL_ASSERT(top + OVL_FAN <= stack + MOST_PENDING);
        if (next.entry > self->limit)
            continue;
        if (next.level > 0)
            top = push_children(self, next, top);
        else
            visit_proxy(self, next.target, next.tree);
    }
}

typedef struct still_search {
    const searcher *searcher;
    ovl_aabb box;
} still_search;

static bool visit_met(void *context, const uint32_t *visits, size_t count)
{
    const still_search *still = context;
    const searcher *self = still->searcher;
    const ovl_bounds *bounds = self->broadphase->bounds.items;
    for (size_t i = 0; i < count; i++) {
        ovl_prefetch(&bounds[ovl_visit_target(visits[i])]);
        ovl_prefetch_body(self->broadphase->scene, ovl_visit_target(visits[i]));
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t proxy = ovl_visit_target(visits[i]);
        if (ovl_aabb_meets(still->box, ovl_bare(bounds[proxy].box)) && self->visit(self->context, proxy) < 0)
            return false;
    }
    return true;
}

// With no way to go, nothing is nearer than anything else, so the kernel can do the descent.
static void search_in_place(const searcher *self)
{
    const ovl_search *search = self->search;
    ovl_vec3 centre = ovl_map_point(&self->broadphase->space, search->centre);
    ovl_vec3 reach = ovl_grown(search->reach, ovl_search_slack(search));
    still_search still = {self, ovl_measure(ovl_narrow_vector(centre), ovl_narrow_vector(reach), 0).box};
    ovl_tree_query query = ovl_make_query(still.box, self->groups, OVL_NONE);
    ovl_search_trees(self->broadphase, &query, 1, self->groups, visit_met, &still);
}

void ovl_broadphase_search(const ovl_broadphase *self, const ovl_search *search, ovl_visitor *visit,
                           void *context)
{
    OVL_ASSERT(self->scene->changed.count == 0);
    searcher job;
    job.broadphase = self;
    job.search = search;
    job.visit = visit;
    job.context = context;
    job.groups = ovl_wanted_groups(&self->groups, search->channels, search->meeting);
    job.fraction = 1;
    bool measurable = ovl_is_search_measurable(search);
    if (measurable && ovl_largest(ovl_abs(search->travel)) == 0) {
        search_in_place(&job);
        return;
    }
    job.end = 0;
    while (job.end < 1 && job.end <= job.fraction) {
        job.begin = job.end;
        job.end = measurable && self->space.has_gaps
                      ? ovl_next_crossing(&self->space, search->centre, search->travel, job.begin)
                      : 1;
        if (measurable) {
            ovl_vec3 start =
                ovl_map_point(&self->space, ovl_advance(search->centre, search->travel, job.begin));
            ovl_vec3 end = ovl_map_point(&self->space, ovl_advance(search->centre, search->travel, job.end));
            aim(&job.ray, start, ovl_sub(end, start), ovl_grown(search->reach, ovl_search_slack(search)));
        } else {
            aim(&job.ray, (ovl_vec3){0, 0, 0}, (ovl_vec3){0, 0, 0},
                ovl_grown((ovl_vec3){0, 0, 0}, 2 * OVL_FARTHEST));
        }
        set_limit(&job);
        follow_ray(&job);
    }
}
