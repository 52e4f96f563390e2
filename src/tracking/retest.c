#include "tracking/retest.h"

enum {
    SLICE = 1024,
    LOOKAHEAD = 12
};

typedef enum pass {
    CACHED_UNLINKED,
    NEW_UNLINKED,
    LINKED
} pass;

// Where decided pairs go.
typedef struct outputs {
    ovl_pair *unchanged, *changed;
    ovl_change *changes;
} outputs;

// The due component whose update reaches a visited one first.
static inline uint32_t lead_of(const ovl_scene *scene, uint32_t component)
{
    bool rigged = scene->rigs.count > 0 && ovl_has(scene, component, OVL_RIGGED);
    return rigged ? ovl_rig_of(scene, component)->lead : component;
}

// The side that the merge reaches first makes the change. Under one lead, that is left to the merge.
static inline void plan_change(const ovl_scene *scene, uint32_t a, uint32_t b, const bool visited[2],
                               bool begin, outputs *out)
{
    uint32_t lead_a = lead_of(scene, a), lead_b = lead_of(scene, b);
    uint32_t turn_a = scene->orders.items[lead_a] | (visited[0] - 1U),
             turn_b = scene->orders.items[lead_b] | (visited[1] - 1U);
    uint32_t swap = 0 - (uint32_t)(turn_b < turn_a); // as a branch, it would be a coin toss
    *out->changes++ = (ovl_change){
        .lead = lead_a ^ ((lead_a ^ lead_b) & swap), a ^ ((a ^ b) & swap), b ^ ((a ^ b) & swap), begin, 0};
    if (turn_a == turn_b)
        *out->changes++ = (ovl_change){.lead = lead_b, b, a, begin, 0};
}

__attribute__((always_inline)) static inline void decide(const ovl_finder *self, ovl_pair pair, pass kind,
                                                         outputs *out)
{
    const ovl_scene *scene = self->scene;
    const ovl_bounds *first = ovl_bounds_at(scene->broadphase.bounds.items, pair.first);
    const ovl_bounds *second = ovl_bounds_at(scene->broadphase.bounds.items, pair.second);
    uint32_t a = ovl_proxy_at(pair.first), b = ovl_proxy_at(pair.second), now = scene->broadphase.now;
    bool linked = kind == LINKED,
         visited[2] = {ovl_is_visit(first->stamp, now), ovl_is_visit(second->stamp, now)};
    if (!linked && !ovl_may_overlap(scene, a, b))
        return;

    bool changes = visited[0] || visited[1];
    if (changes && !ovl_bounds_confirm(first, second, !linked)) {
        self->lane->exact_tests++;
        changes = ovl_test_exactly(scene, a, b) != linked;
    }
    if (!changes) {
        *out->unchanged++ = pair;
    } else if (kind != NEW_UNLINKED || !ovl_are_linked(self->links, a, b)) {
        plan_change(scene, a, b, visited, !linked, out);
        // If a side of a pair that has ended is refreshed, its query finds the pair again.
        *out->changed = pair;
        out->changed += !linked || (first->stamp > second->stamp ? first->stamp : second->stamp) <
                                       (now | OVL_STAMP_REFRESHED);
    }
}

static inline void prefetch_for(const ovl_finder *self, ovl_pair pair, pass kind)
{
    uint32_t a = ovl_proxy_at(pair.first), b = ovl_proxy_at(pair.second);
    ovl_prefetch(&self->scene->orders.items[a]);
    ovl_prefetch(&self->scene->orders.items[b]);
    if (kind != LINKED) {
        ovl_prefetch(&self->scene->pairings.items[a]);
        ovl_prefetch(&self->scene->pairings.items[b]);
    }
    if (kind == NEW_UNLINKED)
        ovl_prefetch(&self->links->parties.items[a]);
}

// Decides the pairs that the bounds left in doubt. Returns the new end of the unchanged ones.
__attribute__((always_inline)) static inline ovl_pair *
decide_all(const ovl_finder *self, const ovl_pair *doubted, size_t count, pass kind, ovl_pair *unchanged)
{
    ovl_lane *lane = self->lane;
    ovl_pairs *other_list = &lane->pairs[kind != LINKED];
    if (count == 0 || !OVL_RESERVE_MORE(self->scene->memory, *other_list, count) ||
        !OVL_RESERVE_MORE(self->scene->memory, lane->changes, 2 * count))
        return unchanged;
    outputs out = {unchanged, other_list->items + other_list->count,
                   lane->changes.items + lane->changes.count};
    for (size_t i = 0; i < count + LOOKAHEAD; i++) {
        if (i < count)
            prefetch_for(self, doubted[i], kind);
        if (i >= LOOKAHEAD)
            decide(self, doubted[i - LOOKAHEAD], kind, &out);
    }
    other_list->count = (size_t)(out.changed - other_list->items);
    lane->changes.count = (size_t)(out.changes - lane->changes.items);
    return out.unchanged;
}

// Retests a list from `first` on, keeping the pairs with a stamp in the window.
__attribute__((always_inline)) static inline void retest_list(const ovl_finder *self, pass kind, size_t first,
                                                              uint32_t oldest_stamp, uint32_t stamp_limit)
{
    const ovl_broadphase *broadphase = &self->scene->broadphase;
    ovl_pairs *list = &self->lane->pairs[kind == LINKED];
    if (first == list->count || !OVL_RESERVE_MORE(self->scene->memory, *list, OVL_RETEST_PADDING))
        return;
    memset(list->items + list->count, 0, OVL_RETEST_PADDING * sizeof(ovl_pair));

    ovl_pair doubted[SLICE + OVL_RETEST_BLOCK];
    ovl_retest retest = {
        broadphase->bounds.items, kind == LINKED, oldest_stamp, stamp_limit, list->items + first, NULL};
    for (size_t at = first; at < list->count; at += SLICE) {
        retest.doubted = doubted;
        broadphase->tree.kernel.retest(&retest, list->items + at, ovl_smaller(SLICE, list->count - at));
        retest.confirmed =
            decide_all(self, doubted, (size_t)(retest.doubted - doubted), kind, retest.confirmed);
    }
    list->count = (size_t)(retest.confirmed - list->items);
}

void ovl_retest_cached(const ovl_finder *self)
{
    const ovl_broadphase *broadphase = &self->scene->broadphase;
    uint32_t oldest = ovl_oldest_cached_stamp(broadphase);
    retest_list(self, CACHED_UNLINKED, 0, oldest, broadphase->now | OVL_STAMP_REFRESHED);
    retest_list(self, LINKED, 0, oldest, broadphase->now | OVL_STAMP_RELINKED);
}

void ovl_test_new(const ovl_finder *self, bool linked, size_t first)
{
    if (linked)
        retest_list(self, LINKED, first, 0, INT32_MAX);
    else
        retest_list(self, NEW_UNLINKED, first, 0, INT32_MAX);
}
