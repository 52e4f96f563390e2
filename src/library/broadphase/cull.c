#include "broadphase/cull.h"

enum {
    SLICE = 128
};

bool ovl_cull_visits(const ovl_broadphase *self, const ovl_tree_query *queries,
                     const ovl_query_shapes *shapes, const uint32_t *visits, size_t count,
                     ovl_visits_sink *sink, void *context)
{
    for (size_t at = 0; at < count;) {
        ovl_cached_pair pairs[SLICE + OVL_BLOCK_PAIRS];
        size_t taken = 0;
        for (; at < count && taken < SLICE; at++) {
            uint32_t target = ovl_visit_target(visits[at]), query = ovl_visit_query(visits[at]);
            pairs[taken] = ovl_pair_of_proxies(target, query);
            taken += target != queries[query].asker;
        }
        for (size_t i = 0; i < taken; i++) {
            ovl_prefetch_scattered(ovl_bounds_at(self->bounds.items, pairs[i].first));
            if (self->uses_shapes)
                ovl_prefetch_scattered(ovl_shape_at_offset(self->shapes.items, pairs[i].first));
        }
        ovl_verdicts verdicts[SLICE / OVL_BLOCK_PAIRS];
        ovl_fill_block(pairs, taken);
        self->forest.kernel.classify(ovl_float_bodies_of(self),
                                     (ovl_float_bodies){shapes->bounds, shapes->shapes}, pairs, taken,
                                     verdicts);

        uint32_t kept[SLICE];
        size_t kept_count = 0;
        for (size_t i = 0; i < taken; i++) {
            kept[kept_count] = ovl_visit(ovl_proxy_at(pairs[i].first), ovl_proxy_at(pairs[i].second));
            kept_count += !(verdicts[i / OVL_BLOCK_PAIRS].apart >> i % OVL_BLOCK_PAIRS & 1);
        }
        if (!sink(context, kept, kept_count))
            return false;
    }
    return true;
}
