// Placing proxies one at a time.
#include "broadphase/broadphase.h"

#include "broadphase/margin.h"

// Small enough that sums and margins of bounds stay finite.
static const float farthest = 1e30F;

// Such a body is a candidate for everything, and the exact test decides.
ovl_bounds ovl_measure_safely(const ovl_broadphase *self, ovl_vec3 centre, ovl_vec3 reach, bool filled)
{
    ovl_vec3 extent = ovl_add(ovl_abs(centre), reach);
    if (extent.x + extent.y + extent.z < farthest)
        return ovl_measure(ovl_sub(centre, self->origin), reach, filled);
    return (ovl_bounds){
        .box = {{-farthest, -farthest, -farthest, 0}, {farthest, farthest, farthest, -INFINITY}}};
}

bool ovl_broadphase_extend(ovl_broadphase *self)
{
    ovl_memory *memory = self->tree.memory;
    OVL_PUSH(memory, self->bounds, (ovl_bounds){.stamp = 0});
    ovl_proxy absent = {.place = OVL_ABSENT};
    ovl_store_box(&absent.box, ovl_empty_aabb());
    OVL_PUSH(memory, self->tree.proxies, absent);
    return !ovl_failed(memory);
}

void ovl_broadphase_free(ovl_broadphase *self)
{
    ovl_array_free(self->tree.memory, &self->bounds.raw);
    ovl_array_free(self->tree.memory, &self->stale.raw);
    ovl_tree_free(&self->tree);
}

void ovl_broadphase_mark_stale(ovl_broadphase *self, uint32_t proxy)
{
    if (self->tree.proxies.items[proxy].stale)
        return;
    self->tree.proxies.items[proxy].stale = true;
    OVL_PUSH(self->tree.memory, self->stale, proxy);
}

void ovl_broadphase_place(ovl_broadphase *self, uint32_t proxy, ovl_bounds bounds)
{
    bool escaped = ovl_renew_margin(self, proxy, bounds.box);
    ovl_store_bounds(self, proxy, bounds.box, self->bounds.items[proxy].stamp);
    if (!escaped)
        return;
    ovl_broadphase_mark_stale(self, proxy);
    if (ovl_failed(self->tree.memory))
        return;
    bool refitted = ovl_tree_refit(&self->tree, proxy);
    ovl_tree_rehouse(&self->tree, &proxy, !refitted, refitted);
}

void ovl_broadphase_remove(ovl_broadphase *self, uint32_t proxy)
{
    if (self->tree.proxies.items[proxy].place == OVL_ABSENT || ovl_failed(self->tree.memory))
        return;
    ovl_tree_remove(&self->tree, proxy);
    ovl_store_box(&self->tree.proxies.items[proxy].box, ovl_empty_aabb());
    ovl_broadphase_mark_stale(self, proxy);
}

void ovl_broadphase_replace(ovl_broadphase *self, uint32_t proxy, ovl_bounds bounds)
{
    ovl_broadphase_remove(self, proxy);
    ovl_renew_margin(self, proxy, bounds.box);
    ovl_store_bounds(self, proxy, bounds.box, 0);
}
