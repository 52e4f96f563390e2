// Building a lapsed tree for whoever next needs it. That may be a search, on any thread and beside others.
#include "base/lock.h"
#include "broadphase/margin.h"
#include "broadphase/state.h"

enum {
    MARGIN_GRAIN = 4096
};

static void renew_margins(void *context, ovl_range range)
{
    const ovl_broadphase *self = context;
    for (size_t index = range.begin; index < range.end; index++)
        if (self->roles.items[index] & OVL_ROLE_MOVING)
            ovl_store_box(&self->forest.proxies.items[index].box,
                          ovl_first_margin(ovl_bare(self->bounds.items[index].box), (uint32_t)index));
}

static void restore(ovl_broadphase *self, unsigned index, bool in_search)
{
    ovl_workers alone = {.threads = 1, .memory = self->forest.memory};
    ovl_workers *workers = in_search ? &alone : self->forest.workers;
    if (index == OVL_MOVING_TREE)
        ovl_for_ranges(workers, self->roles.count, MARGIN_GRAIN, renew_margins, self);
    ovl_tree_restore(&self->trees[index], in_search ? workers : NULL);
}

void ovl_note_search(const ovl_broadphase *shared, unsigned tree)
{
    ovl_broadphase *self = (ovl_broadphase *)shared;
    ovl_lock(&self->is_restoring);
    if (self->trees[tree].is_lapsed)
        restore(self, tree, true);
    atomic_store_explicit(&self->is_searched[tree], true, memory_order_release);
    ovl_unlock(&self->is_restoring);
}

void ovl_restore_trees(ovl_broadphase *self)
{
    for (unsigned tree = 0; tree < 2; tree++)
        if (self->trees[tree].is_lapsed)
            restore(self, tree, false);
}
