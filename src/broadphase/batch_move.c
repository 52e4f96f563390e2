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

// Pairs with a resting body may have been culled by its shape, so its margin does not cover it once it moves.
static inline bool margin_holds(const ovl_proxy *proxy, ovl_aabb box, bool uses_shapes)
{
    return ovl_aabb_contains(proxy->box, box) && (!uses_shapes || proxy->flags & OVL_PROXY_MOVING);
}

// For a body that has left its margin, or has rested for so long that its pairs have been dropped.
OVL_SPECIALISED void renew(ovl_broadphase *self, ovl_batch_lists *lists, uint32_t index, ovl_aabb box)
{
    ovl_bounds *held = &self->bounds.items[index];
    const ovl_proxy *proxy = ovl_proxy_of(self, index);
    bool forgotten = held->stamp < ovl_oldest_cached_stamp(self->now);
    if (!margin_holds(proxy, box, self->uses_shapes)) {
        ovl_renew_margin(self, index, box);
        lists->escapes++;
        lists->misfits += ovl_is_misfit(self, index, box);
        if (!(proxy->flags & OVL_PROXY_MOVING))
            OVL_PUSH(self->forest.memory, lists->woken, index);
    } else {
        lists->resting_renewed |= !(proxy->flags & OVL_PROXY_MOVING);
    }
    // A stale proxy is listed now, so that it is listed only once.
    bool relinks = forgotten || proxy->flags & OVL_PROXY_STALE;
    ovl_store_bounds(held, box, self->now | (relinks ? OVL_STAMP_RELINK : OVL_STAMP_REQUERY));
    OVL_PUSH(self->forest.memory, lists->renewed, renewed_entry(self, index, relinks));
}

static inline ovl_aabb measure_plain(const ovl_body *body, ovl_vec3 origin, unsigned flags)
{
    return ovl_measure(ovl_sub(body->position, origin), ovl_narrow_vector(body->size), ovl_inset_of(flags))
        .box;
}

static inline ovl_aabb measure_unusual(ovl_broadphase *self, ovl_batch_lists *lists, uint32_t index,
                                       unsigned flags)
{
    if (flags & OVL_TURNED) {
        ovl_prefetch_ahead(&self->shapes.items[index],
                           ovl_slot_lookahead(self->scene) * sizeof(ovl_float_shape));
        lists->uses_shapes = true;
    }
    return ovl_measure_body(self, index, flags, &self->shapes.items[index]).box;
}

// The first loop sets aside the bodies that leave their margins, so that it makes no calls for a plain one.
OVL_SPECIALISED void move_block(ovl_broadphase *self, ovl_batch_lists *lists, const uint32_t *components,
                                size_t count)
{
    _Static_assert(OVL_SHAPE_GEOMETRY == 4, "no other kind of shape has this bit");
    const unsigned unusual =
        self->space.has_gaps ? UINT16_MAX : OVL_TURNED | OVL_SCALED | OVL_SHAPE_GEOMETRY | OVL_SOLID;
    const ovl_state *states = self->scene->states.items;
    const ovl_body *bodies = self->scene->bodies.items;
    const ovl_proxy *proxies = self->forest.proxies.items;
    const ovl_vec3 origin = self->space.origin;
    const uint32_t oldest = ovl_oldest_cached_stamp(self->now);
    const ovl_int_quad now = {0, 0, 0, (int32_t)self->now};
    const bool uses_shapes = self->uses_shapes;
    ovl_bounds *bounds = self->bounds.items;
    const size_t ahead = ovl_slot_lookahead(self->scene);
    ovl_aabb boxes[MOVE_BLOCK];
    uint64_t renewing = 0; // a bit for each
    for (size_t i = 0; i < count; i++) {
        size_t index = components[i];
        unsigned flags = states[index].flags;
        const ovl_body *body = &bodies[index];
        ovl_prefetch_ahead(&bounds[index], ahead * sizeof *bounds);
        ovl_prefetch_ahead(&proxies[index], ahead * sizeof *proxies);
        ovl_aabb box;
        if (OVL_LIKELY((flags & (unusual | OVL_HAS_NODE)) == OVL_SOLID) ||
            ((flags & unusual) == OVL_SOLID && ovl_is_measurable(body->position, (ovl_vec3){0, 0, 0})))
            box = measure_plain(body, origin, flags);
        else if (flags & OVL_SOLID)
            box = measure_unusual(self, lists, (uint32_t)index, flags);
        else
            continue;
        OVL_ASSERT(proxies[index].flags & OVL_PROXY_PRESENT && bounds[index].stamp < self->now);
        if (OVL_LIKELY(margin_holds(&proxies[index], box, uses_shapes) && bounds[index].stamp >= oldest)) {
            bounds[index].box = (ovl_aabb){(ovl_quad)((ovl_int_quad)box.low | now), box.high};
        } else {
            boxes[i] = box;
            renewing |= (uint64_t)1 << i;
        }
    }
    for (; renewing; renewing &= renewing - 1)
        renew(self, lists, components[ovl_trailing_zeros(renewing)], boxes[ovl_trailing_zeros(renewing)]);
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
