// New bounds, and where they are needed new margins, for the bodies of a batch. This runs on every worker.
#include "broadphase/measure.h"

enum {
    MOVE_BLOCK = 64
};

// Keyed by its place, which is then at hand. If a rebuild comes between, the old places still keep neighbours
// together.
static inline uint64_t renewed_entry(const ovl_broadphase *self, uint32_t index, bool relinks)
{
    const ovl_proxy *proxy = ovl_proxy_of(self, index);
    size_t earlier = proxy->flags & OVL_PROXY_MOVING ? 0 : self->trees[OVL_MOVING_TREE].nodes.count * OVL_FAN;
    return ovl_keyed(proxy->place + (uint32_t)earlier,
                     index | (relinks ? OVL_RENEWED_RELINKS : 0) |
                         (proxy->flags & OVL_PROXY_TRACKED ? 0 : OVL_RENEWED_UNTRACKED));
}

void ovl_list_to_relink(const ovl_broadphase *self, ovl_batch_lists *lists, uint32_t index)
{
    const ovl_proxy *proxy = ovl_proxy_of(self, index);
    lists->resting_renewed |= !(proxy->flags & OVL_PROXY_MOVING);
    OVL_PUSH(self->forest.memory, lists->renewed, renewed_entry(self, index, true));
}

// For a body that has left its margin, or has rested for so long that its pairs have been dropped.
OVL_SPECIALISED void renew(ovl_broadphase *self, ovl_batch_lists *lists, uint32_t index, ovl_aabb box)
{
    ovl_bounds *held = &self->bounds.items[index];
    const ovl_proxy *proxy = ovl_proxy_of(self, index);
    bool forgotten = held->stamp < ovl_oldest_cached_stamp(self->now);
    // A stale proxy's pairs are found again in any case. So a level that has just been started stays at rest.
    bool may_be_culled =
        self->uses_shapes && (proxy->flags & (OVL_PROXY_TRACKED | OVL_PROXY_STALE)) == OVL_PROXY_TRACKED;
    if (!ovl_margin_holds(proxy, box, may_be_culled)) {
        ovl_renew_margin(self, index, box);
        lists->escapes++;
        lists->blurred += ovl_is_blurred(self, index, box);
        if (!(proxy->flags & OVL_PROXY_MOVING))
            OVL_PUSH(self->forest.memory, lists->woken, index);
    } else if (proxy->flags & OVL_PROXY_TRACKED) {
        lists->resting_renewed |= !(proxy->flags & OVL_PROXY_MOVING);
    }
    // A stale proxy is listed now, so that it is listed only once.
    bool relinks = forgotten || proxy->flags & OVL_PROXY_STALE;
    ovl_store_bounds(held, box, self->now | (relinks ? OVL_STAMP_RELINK : OVL_STAMP_REQUERY));
    OVL_PUSH(self->forest.memory, lists->renewed, renewed_entry(self, index, relinks));
}

// Some bodies on their way to new bounds. Those that leave their margins are set aside, so that the loops
// make no calls for the rest.
typedef struct block {
    const ovl_proxy *proxies;
    const uint8_t *roles;
    ovl_bounds *bounds;
    size_t ahead;
    uint32_t oldest;
    ovl_int_quad now;
    bool uses_shapes, has_lapsed;
    uint64_t renewing; // a bit for each
    ovl_aabb *boxes;   // of those
} block;

OVL_SPECIALISED void place(block *self, size_t at, size_t index, ovl_aabb box)
{
    const ovl_proxy *proxy = &self->proxies[index];
    ovl_bounds *held = &self->bounds[index];
    ovl_prefetch_ahead(held, self->ahead * sizeof *held);
    if (!self->has_lapsed)
        ovl_prefetch_ahead(proxy, self->ahead * sizeof *proxy);
    OVL_ASSERT(proxy->flags & OVL_PROXY_PRESENT && held->stamp < (uint32_t)self->now[3]);
    bool holds = self->has_lapsed ? self->roles[index] & OVL_ROLE_MOVING
                                  : ovl_margin_holds(proxy, box, self->uses_shapes);
    if (OVL_LIKELY(holds && held->stamp >= self->oldest)) {
        held->box = (ovl_aabb){(ovl_quad)((ovl_int_quad)box.low | self->now), box.high};
    } else {
        self->boxes[at] = box;
        self->renewing |= (uint64_t)1 << at;
    }
}

// Converts the first four of the body's six numbers at once, and then the last four.
OVL_SPECIALISED ovl_aabb measure_plain(const ovl_body *body, const double origin[4], unsigned flags)
{
    ovl_quad first = ovl_narrow_four(body, origin),
             last = ovl_narrow_four((const char *)body + offsetof(ovl_vec3, z), (const double[4]){0});
    return ovl_measure(ovl_with_payload(first, 0), (ovl_quad){last[1], last[2], last[3], 0},
                       ovl_inset_of(flags))
        .box;
}

// Places the primitives that are neither turned nor scaled, and returns a bit for each other solid body.
OVL_SPECIALISED uint64_t place_plain(const ovl_broadphase *self, block *moved, const uint32_t *components,
                                     size_t count)
{
    _Static_assert(OVL_SHAPE_GEOMETRY == 4, "no other kind of shape has this bit");
    const unsigned unusual =
        self->space.has_gaps ? UINT16_MAX : OVL_TURNED | OVL_SCALED | OVL_SHAPE_GEOMETRY | OVL_SOLID;
    const ovl_state *states = self->scene->states.items;
    const ovl_body *bodies = self->scene->bodies.items;
    const double origin[4] = {self->space.origin.x, self->space.origin.y, self->space.origin.z, 0};
    uint64_t others = 0;
    for (size_t i = 0; i < count; i++) {
        size_t index = components[i];
        unsigned flags = states[index].flags;
        const ovl_body *body = &bodies[index];
        if (OVL_LIKELY((flags & (unusual | OVL_HAS_NODE)) == OVL_SOLID) ||
            ((flags & unusual) == OVL_SOLID && ovl_is_measurable(body->position, (ovl_vec3){0, 0, 0})))
            place(moved, i, index, measure_plain(body, origin, flags));
        else
            others |= (uint64_t)((flags & OVL_SOLID) != 0) << i;
    }
    return others;
}

// Measuring a turned body is a long chain of dependent steps. Cutting it in two lets several run at once.
OVL_SPECIALISED void place_others(ovl_broadphase *self, ovl_batch_lists *lists, block *moved,
                                  const uint32_t *components, uint64_t others)
{
    const ovl_scene *scene = self->scene;
    ovl_float_reach reaches[MOVE_BLOCK];
    uint64_t without_reach = 0;
    unsigned all_flags = 0;
    for (uint64_t rest = others; rest; rest &= rest - 1) {
        uint32_t at = ovl_trailing_zeros(rest), index = components[at];
        unsigned flags = scene->states.items[index].flags;
        ovl_float_shape *shape = &self->shapes.items[index];
        all_flags |= flags;
        if (flags & OVL_TURNED)
            ovl_prefetch_ahead(shape, moved->ahead * sizeof *shape);
        if (OVL_UNLIKELY(!ovl_find_float_reach(scene, index, flags, shape, &reaches[at])))
            without_reach |= (uint64_t)1 << at;
    }
    lists->uses_shapes |= all_flags & OVL_TURNED;
    for (uint64_t rest = others & ~without_reach; rest; rest &= rest - 1) {
        uint32_t at = ovl_trailing_zeros(rest), index = components[at];
        place(moved, at, index,
              ovl_measure_in_space(&self->space, scene->bodies.items[index].position, reaches[at].reach,
                                   reaches[at].inset)
                  .box);
    }
    for (uint64_t rest = without_reach; rest; rest &= rest - 1) {
        uint32_t at = ovl_trailing_zeros(rest), index = components[at];
        place(moved, at, index, ovl_measure_any_body(self, index).box);
    }
}

OVL_SPECIALISED void move_block_as(ovl_broadphase *self, ovl_batch_lists *lists, const uint32_t *components,
                                   size_t count, bool has_lapsed)
{
    ovl_aabb boxes[MOVE_BLOCK];
    block moved = {.proxies = self->forest.proxies.items,
                   .roles = self->roles.items,
                   .bounds = self->bounds.items,
                   .ahead = ovl_slot_lookahead(self->scene),
                   .oldest = ovl_oldest_cached_stamp(self->now),
                   .now = {0, 0, 0, (int32_t)self->now},
                   .uses_shapes = self->uses_shapes,
                   .has_lapsed = has_lapsed,
                   .boxes = boxes};
    uint64_t others = place_plain(self, &moved, components, count);
    if (others)
        place_others(self, lists, &moved, components, others);
    for (uint64_t rest = moved.renewing; rest; rest &= rest - 1)
        renew(self, lists, components[ovl_trailing_zeros(rest)], boxes[ovl_trailing_zeros(rest)]);
}

OVL_SPECIALISED void move_block(ovl_broadphase *self, ovl_batch_lists *lists, const uint32_t *components,
                                size_t count)
{
    if (self->has_lapsed)
        move_block_as(self, lists, components, count, true);
    else
        move_block_as(self, lists, components, count, false);
}

// The same code, which is shorter in AVX2.
#ifdef OVL_X86_64
OVL_TARGET_AVX2
#endif
static void move_block_with_avx2(ovl_broadphase *self, ovl_batch_lists *lists, const uint32_t *components,
                                 size_t count)
{
    move_block(self, lists, components, count);
}

// A move rewrites the float shape only of a body that is turned or scaled.
void ovl_broadphase_reshape(ovl_broadphase *self, uint32_t component)
{
    unsigned flags = self->scene->states.items[component].flags;
    if (flags & OVL_SOLID)
        ovl_measure_body(self, component, flags | OVL_TURNED, &self->shapes.items[component]);
}

void ovl_broadphase_move(ovl_broadphase *self, uint32_t worker, const uint32_t *components, size_t count)
{
    ovl_batch_lists *lists = &self->lists.items[worker];
    if (self->only_listing) {
        OVL_APPEND(self->forest.memory, lists->moved, components, count);
        return;
    }
    lists->placed += count;
    for (size_t at = 0; at < count; at += MOVE_BLOCK) {
        if (self->forest.kernel.simd == OVL_SIMD_AVX2)
            move_block_with_avx2(self, lists, components + at, ovl_smaller(count - at, MOVE_BLOCK));
        else
            move_block(self, lists, components + at, ovl_smaller(count - at, MOVE_BLOCK));
    }
}
