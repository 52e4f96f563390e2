// One search: a box on its way along a line, through the trees, the nearer nodes first.
//
// The slab test is made safe for floats as in Ize, "Robust BVH Ray Traversal", 2013.
#include "broadphase/search.h"

#include "scene/bodies.h"

enum {
    MOST_PENDING = 256,    // seven for each level of a tree, with room to spare
    LONGEST_SHORT_RAY = 8, // in typical sizes
    MOST_GATHERED = 64
};

// A straight part of the way, in float space. Distances along it are measured on its longest axis.
typedef struct ray {
    ovl_int_quad backwards;
    ovl_quad leading, trailing; // the box's faces at the start
    ovl_quad entry_rates, exit_rates;
    ovl_aabb swept; // around all of it
    double length;
} ray;

// One axis of a ray, for several children at once.
typedef struct ray_axis {
    ovl_quad leading, trailing, entry_rate, exit_rate;
    size_t entry_faces, exit_faces; // where in a node those of its children lie, as byte offsets
} ray_axis;

typedef struct searcher {
    const ovl_broadphase *broadphase;
    const ovl_search *search;
    ovl_visitor *visit;
    void *context;
    uint32_t groups;
    double fraction;   // of the travel that is still of interest
    double begin, end; // the fractions that the ray covers
    ray ray;
    ray_axis axes[3];
    float limit; // the distance along the ray that is still of interest
} searcher;

// A slope too slight for the slack to notice stands in for none, so that nothing divides by zero.
static inline float rate_along(double part, double length)
{
    return fabs(part) > 1e-12 * length ? (float)(length / part) : part < 0 ? -1e12F : 1e12F;
}

static void aim(ray *self, ovl_vec3 start, ovl_vec3 end, ovl_vec3 reach)
{
    ovl_aabb box = ovl_bare(ovl_measure(ovl_narrow_vector(start), ovl_narrow_vector(reach), 0).box);
    self->swept = ovl_aabb_union(box, ovl_measure(ovl_narrow_vector(end), ovl_narrow_vector(reach), 0).box);
    ovl_vec3 travel = ovl_sub(end, start);
    double length = self->length = ovl_largest(ovl_abs(travel));
    self->exit_rates = (ovl_quad){rate_along(travel.x, length), rate_along(travel.y, length),
                                  rate_along(travel.z, length), 0};
    self->entry_rates = self->exit_rates * (1 - 0x1p-20F);
    self->backwards = self->exit_rates < 0;
    self->leading = ovl_select(self->backwards, box.low, box.high);
    self->trailing = ovl_select(self->backwards, box.high, box.low);
}

static inline ray_axis axis_of(const ray *self, size_t axis)
{
    size_t low = offsetof(ovl_tree_node, low) + axis * sizeof(float[OVL_FAN]);
    size_t high = offsetof(ovl_tree_node, high) + axis * sizeof(float[OVL_FAN]);
    return (ray_axis){ovl_splat(self->leading[axis]),     ovl_splat(self->trailing[axis]),
                      ovl_splat(self->entry_rates[axis]), ovl_splat(self->exit_rates[axis]),
                      self->backwards[axis] ? high : low, self->backwards[axis] ? low : high};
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
    uint32_t met = 0;
    for (int first = 0; first < OVL_FAN; first += 4) {
        const char *faces = (const char *)node + (size_t)first * sizeof(float);
        ovl_quad entry = ovl_splat(0), exit = ovl_splat(self->limit);
        for (int axis = 0; axis < 3; axis++) {
            const ray_axis *way = &self->axes[axis];
            ovl_quad near = ovl_load_quad((const float *)(faces + way->entry_faces));
            ovl_quad far = ovl_load_quad((const float *)(faces + way->exit_faces));
            entry = ovl_quad_max(entry, (near - way->leading) * way->entry_rate);
            exit = ovl_quad_min(exit, (far - way->trailing) * way->exit_rate);
        }
        ovl_int_quad wanted = (ovl_load_ints(&node->groups[first]) & (int32_t)self->groups) != 0;
        met |= ovl_mask_bits(wanted & (entry <= exit)) << first;
        memcpy(entries + first, &entry, sizeof entry);
    }
    return met;
}

// The same for one body's bounds.
static inline bool enter_bounds(const searcher *self, const ovl_bounds *bounds, float *distance)
{
    const ray *way = &self->ray;
    ovl_aabb box = ovl_bare(bounds->box);
    ovl_quad entries = (ovl_select(way->backwards, box.high, box.low) - way->leading) * way->entry_rates;
    ovl_quad exits = (ovl_select(way->backwards, box.low, box.high) - way->trailing) * way->exit_rates;
    entries = ovl_spread_largest(ovl_quad_max(entries, ovl_splat(0)));
    *distance = entries[0];
    return ovl_all_three(entries <= ovl_quad_min(exits, ovl_splat(self->limit)));
}

// A way that crosses gaps is several rays. A body belongs to the one in which the box first comes near it.
static bool belongs_to_ray(const searcher *self, uint32_t component)
{
    const ovl_search *search = self->search;
    ovl_volume volume = ovl_volume_of(self->broadphase->scene, component);
    if (self->broadphase->turn_bodies && self->broadphase->needs.items[component] != OVL_HAS_NO_REGION) {
        const ovl_turn_bodies *bodies = self->broadphase->turn_bodies;
        ovl_search region = bodies->describe(bodies->context, component);
        ovl_extent box = ovl_swept_box(&region);
        volume = (ovl_volume){OVL_SHAPE_BOX, box.centre, ovl_no_rotation(), box.reach, NULL};
    }
    if (!ovl_is_measurable(volume.position, ovl_abs(volume.size)))
        return self->begin == 0;
    ovl_extent extent = ovl_extent_of(&volume);
    ovl_vec3 offset = ovl_add(ovl_sub(volume.position, search->centre), extent.centre);
    ovl_vec3 reach = ovl_add(extent.reach, search->reach);
    reach = ovl_grow(reach, 0.75 * ovl_search_slack(search) + 1e-7 * ovl_largest(reach));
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

static void visit_proxy(searcher *self, uint32_t proxy)
{
    if ((self->begin > 0 || self->end < 1) && !belongs_to_ray(self, proxy))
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
    uint32_t target : 25, tree : 2, level : 5; // 0 for a proxy, 1 for a leaf
} pending;

static inline void push_in_order(const pending *bottom, pending *top, pending next)
{
    for (; top > bottom && top[-1].entry < next.entry; top--)
        *top = top[-1];
    *top = next;
}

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
        pending next = parent;
        next.entry = entries[child];
        next.target = node->children[child] & 0x1FFFFFF;
        if (next.level > 0)
            ovl_prefetch_bytes(&nodes[next.target], sizeof *nodes);
        else if (next.tree != OVL_RESTING_TREE)
            ovl_prefetch(&broadphase->bounds.items[next.target]);
        else
            ovl_prefetch_body(broadphase->scene, next.target);
        push_in_order(bottom, top++, next);
    }
    return top;
}

static void follow_ray(searcher *self)
{
    const ovl_broadphase *broadphase = self->broadphase;
    for (size_t axis = 0; axis < 3; axis++)
        self->axes[axis] = axis_of(&self->ray, axis);
    pending stack[MOST_PENDING], *top = stack;
    for (unsigned tree = OVL_TREE_COUNT; tree-- > 0;)
        if (broadphase->groups.occupied[tree] & self->groups)
            *top++ = (pending){0, broadphase->trees[tree].root & 0x1FFFFFF, tree & 3,
                               (broadphase->trees[tree].height + 1) & 31};
    while (top > stack) {
        pending next = *--top;
        OVL_ASSERT(top + OVL_FAN <= stack + MOST_PENDING);
        if (next.entry > self->limit)
            continue;
        // The moving tree holds margins, which are much larger than the bodies.
        if (next.level > 0)
            top = push_children(self, next, top);
        else if (next.tree == OVL_RESTING_TREE ||
                 enter_bounds(self, &broadphase->bounds.items[next.target], &next.entry))
            visit_proxy(self, next.target);
    }
}

static bool search_swept_box(const searcher *self, ovl_visits_sink *sink, void *context)
{
    ovl_tree_query query = ovl_make_query(self->ray.swept, self->groups, OVL_NONE);
    return ovl_search_trees(self->broadphase, &query, 1, self->groups, sink, context);
}

// For a ray of no length, on which nothing is nearer than anything else.
static bool visit_in_any_order(void *context, const uint32_t *visits, size_t count)
{
    searcher *self = context;
    const ovl_bounds *bounds = self->broadphase->bounds.items;
    for (size_t i = 0; i < count; i++) {
        ovl_prefetch(&bounds[ovl_visit_target(visits[i])]);
        ovl_prefetch_body(self->broadphase->scene, ovl_visit_target(visits[i]));
    }
    for (size_t i = 0; i < count && self->limit >= 0; i++)
        if (ovl_aabb_meets(self->ray.swept, ovl_bare(bounds[ovl_visit_target(visits[i])].box)))
            visit_proxy(self, ovl_visit_target(visits[i]));
    return self->limit >= 0;
}

typedef struct gathering {
    const ovl_bounds *bounds;
    size_t count;
    uint32_t proxies[MOST_GATHERED];
} gathering;

static bool gather(void *context, const uint32_t *visits, size_t count)
{
    gathering *self = context;
    if (self->count + count > MOST_GATHERED)
        return false;
    for (size_t i = 0; i < count; i++) {
        self->proxies[self->count++] = ovl_visit_target(visits[i]);
        ovl_prefetch(&self->bounds[ovl_visit_target(visits[i])]);
    }
    return true;
}

// The kernel descends with no branches, which beats following a ray if there is little in the box around it.
// Returns false, having visited nothing, if there is much.
static bool try_swept_box(searcher *self)
{
    gathering found;
    found.bounds = self->broadphase->bounds.items;
    found.count = 0;
    if (!search_swept_box(self, gather, &found))
        return false;
    pending stack[MOST_GATHERED], *top = stack;
    for (size_t i = 0; i < found.count; i++) {
        pending next = {.target = found.proxies[i] & 0x1FFFFFF};
        if (enter_bounds(self, &found.bounds[next.target], &next.entry)) {
            ovl_prefetch_body(self->broadphase->scene, next.target);
            push_in_order(stack, top++, next);
        }
    }
    for (; top > stack && top[-1].entry <= self->limit; top--)
        visit_proxy(self, top[-1].target);
    return true;
}

static bool is_short(const searcher *self)
{
    const ovl_broadphase *broadphase = self->broadphase;
    for (int tree = 0; tree < OVL_TREE_COUNT; tree++)
        if (broadphase->groups.occupied[tree] & self->groups &&
            self->ray.length > LONGEST_SHORT_RAY * broadphase->trees[tree].typical_size)
            return false;
    return true;
}

OVL_NOINLINE static void search_trees(const ovl_broadphase *self, const ovl_search *search, uint32_t groups,
                                      ovl_visitor *visit, void *context)
{
    searcher job;
    job.broadphase = self;
    job.search = search;
    job.visit = visit;
    job.context = context;
    job.groups = groups;
    job.fraction = 1;
    bool measurable = ovl_is_search_measurable(search);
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
            aim(&job.ray, start, end, ovl_grow(search->reach, ovl_search_slack(search)));
        } else {
            aim(&job.ray, (ovl_vec3){0, 0, 0}, (ovl_vec3){0, 0, 0},
                ovl_grow((ovl_vec3){0, 0, 0}, 2 * OVL_FARTHEST));
        }
        set_limit(&job);
        if (job.ray.length == 0)
            search_swept_box(&job, visit_in_any_order, &job);
        else if (!is_short(&job) || !try_swept_box(&job))
            follow_ray(&job);
    }
}

// The only body in some groups, if the roots show that there is just one. Otherwise OVL_NONE.
static uint32_t find_lone_body(const ovl_broadphase *self, uint32_t groups)
{
    uint32_t lone = OVL_NONE;
    for (int i = 0; i < OVL_TREE_COUNT; i++) {
        const ovl_tree *tree = &self->trees[i];
        if (!(self->groups.occupied[i] & groups))
            continue;
        if (lone != OVL_NONE || tree->height > 0)
            return OVL_NONE;
        const ovl_tree_node *root = &tree->nodes.items[tree->root];
        uint32_t wanted = ovl_mask_bits((ovl_load_ints(root->groups) & (int32_t)groups) != 0) |
                          ovl_mask_bits((ovl_load_ints(root->groups + 4) & (int32_t)groups) != 0) << 4;
        if (wanted == 0 || wanted & (wanted - 1))
            return OVL_NONE;
        lone = root->children[ovl_trailing_zeros(wanted)];
    }
    return lone;
}

void ovl_broadphase_search(const ovl_broadphase *self, const ovl_search *search, ovl_visitor *visit,
                           void *context)
{
    OVL_ASSERT(self->scene->changed.count == 0);
    uint32_t groups = ovl_wanted_groups(&self->groups, search->channels, search->meeting);
    for (unsigned tree = 0; tree < 2; tree++)
        if (self->groups.occupied[tree] & groups)
            ovl_will_search(self, tree);

    // A ray is tested against one body, such as a level's mesh, in less time than it takes to aim it here.
    uint32_t lone = ovl_is_zero(search->reach) ? find_lone_body(self, groups) : OVL_NONE;
    if (lone != OVL_NONE)
        visit(context, lone);
    else
        search_trees(self, search, groups, visit, context);
}
