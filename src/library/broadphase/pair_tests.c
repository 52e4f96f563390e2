#include "broadphase/pair_tests.h"

#include "scene/bodies.h"
#include "scene/links.h"

enum {
    SLICE = 512,
    LOOKAHEAD = 12,
    LIST_LOOKAHEAD = 24
};

typedef struct pair_list {
    size_t count;
    ovl_cached_pair items[SLICE + OVL_BLOCK_PAIRS];
} pair_list;

// A slice of pairs on its way through the tests.
typedef struct slice {
    ovl_cached_pair *unchanged; // in the shard's list
    pair_list undecided, changed;
} slice;

static inline void append_if(pair_list *list, ovl_cached_pair pair, bool wanted)
{
    list->items[list->count] = pair;
    list->count += wanted;
}

static inline bool was_linked(ovl_pair_origin origin)
{
    return origin == OVL_CACHED_LINKED || origin == OVL_FROM_LIST;
}

static inline bool may_overlap(const ovl_scene *scene, ovl_cached_pair pair)
{
    return ovl_may_overlap(scene, ovl_proxy_at(pair.first), ovl_proxy_at(pair.second));
}

static inline void prefetch_pairings(const ovl_scene *scene, ovl_cached_pair pair)
{
    ovl_prefetch_scattered(&scene->pairings.items[ovl_proxy_at(pair.first)]);
    ovl_prefetch_scattered(&scene->pairings.items[ovl_proxy_at(pair.second)]);
}

// Groups leave few pairs that may not overlap, so those are only looked for when it is about to matter.
static void drop_those_that_may_not_overlap(const ovl_scene *scene, pair_list *list)
{
    size_t count = list->count;
    for (size_t i = 0; i < count && i < LOOKAHEAD; i++)
        prefetch_pairings(scene, list->items[i]);
    list->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + LOOKAHEAD < count)
            prefetch_pairings(scene, list->items[i + LOOKAHEAD]);
        append_if(list, list->items[i], may_overlap(scene, list->items[i]));
    }
}

// Copies the pairs of a block whose bits are set, and returns the end of the copies. Most blocks go whole or
// not at all.
static inline ovl_cached_pair *copy_some(ovl_cached_pair *to, const ovl_cached_pair *block, unsigned bits)
{
    if (bits == (1U << OVL_BLOCK_PAIRS) - 1) {
        memcpy(to, block, OVL_BLOCK_PAIRS * sizeof *block);
        return to + OVL_BLOCK_PAIRS;
    }
    for (; bits; bits &= bits - 1)
        *to++ = block[ovl_trailing_zeros(bits)];
    return to;
}

static inline void prefetch_shapes(const ovl_broadphase *broadphase, const ovl_cached_pair *pairs,
                                   size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ovl_prefetch_scattered(ovl_shape_at_offset(broadphase->shapes.items, pairs[i].first));
        ovl_prefetch_scattered(ovl_shape_at_offset(broadphase->shapes.items, pairs[i].second));
    }
}

static void decide_in_floats(const ovl_broadphase *broadphase, slice *pairs, bool linked)
{
    size_t count = pairs->undecided.count;
    ovl_cached_pair *items = pairs->undecided.items, *unchanged = pairs->unchanged;
    ovl_verdicts verdicts[SLICE / OVL_BLOCK_PAIRS];
    ovl_fill_block(items, count);
    if (broadphase->uses_shapes)
        prefetch_shapes(broadphase, items, count);
    broadphase->forest.kernel.classify(ovl_float_bodies_of(broadphase), ovl_float_bodies_of(broadphase),
                                       items, count, verdicts);

    pairs->undecided.count = 0;
    for (size_t first = 0; first < count; first += OVL_BLOCK_PAIRS) {
        ovl_verdicts verdict = verdicts[first / OVL_BLOCK_PAIRS];
        OVL_ASSERT(!(verdict.apart & verdict.intersecting));
        unsigned all = (1U << ovl_smaller(count - first, OVL_BLOCK_PAIRS)) - 1;
        unsigned same = all & (linked ? verdict.intersecting : verdict.apart);
        unsigned changed = all & (linked ? verdict.apart : verdict.intersecting);
        unchanged = copy_some(unchanged, items + first, same);
        pairs->changed.count =
            (size_t)(copy_some(pairs->changed.items + pairs->changed.count, items + first, changed) -
                     pairs->changed.items);
        for (unsigned rest = all & ~same & ~changed; rest; rest &= rest - 1)
            append_if(&pairs->undecided, items[first + ovl_trailing_zeros(rest)], true);
    }
    pairs->unchanged = unchanged;
}

static void decide_exactly(const ovl_scene *scene, slice *pairs, bool linked)
{
    const pair_list *undecided = &pairs->undecided;
    for (size_t i = 0; undecided->count > 0 && i < undecided->count + LOOKAHEAD / 2; i++) {
        if (i < undecided->count) {
            ovl_prefetch_body(scene, ovl_proxy_at(undecided->items[i].first));
            ovl_prefetch_body(scene, ovl_proxy_at(undecided->items[i].second));
        }
        if (i < LOOKAHEAD / 2)
            continue;
        ovl_cached_pair pair = undecided->items[i - LOOKAHEAD / 2];
        if (ovl_bodies_intersect(scene, ovl_proxy_at(pair.first), ovl_proxy_at(pair.second)) == linked)
            *pairs->unchanged++ = pair;
        else
            append_if(&pairs->changed, pair, true);
    }
}

// Keeps the pairs that are not linked, and returns how many they are.
static size_t drop_linked(const ovl_scene *scene, ovl_cached_pair *pairs, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count + 2 * (size_t)LIST_LOOKAHEAD; i++) {
        // These wrap round at first.
        size_t fetching = i - LIST_LOOKAHEAD, testing = fetching - LIST_LOOKAHEAD;
        if (i < count)
            ovl_prefetch_scattered(&scene->lists.items[ovl_proxy_at(pairs[i].first)]);
        if (fetching < count)
            ovl_prefetch_list_items(scene, ovl_proxy_at(pairs[fetching].first));
        if (testing < count) {
            ovl_cached_pair pair = pairs[kept] = pairs[testing];
            kept += !ovl_are_linked(scene, ovl_proxy_at(pair.first), ovl_proxy_at(pair.second));
        }
    }
    return kept;
}

void ovl_report_changes(const ovl_pair_tester *self, ovl_change_list list)
{
    const ovl_scene *scene = self->broadphase->scene;
    ovl_cached_pair *changed = self->unreported->pairs[list];
    size_t count = self->unreported->counts[list];
    self->unreported->counts[list] = 0;
    if (list == OVL_BEGINS_UNLESS_LINKED && count > 0) {
        count = drop_linked(scene, changed, count);
        if (!self->broadphase->has_lapsed)
            OVL_APPEND(scene->memory, self->shard->linked, changed, count);
    }
    bool begin = list != OVL_ENDS;
    ovl_component_pair pairs[OVL_REPORTED_TOGETHER];
    for (size_t i = 0; i < count; i++) {
        pairs[i] = (ovl_component_pair){ovl_proxy_at(changed[i].first), ovl_proxy_at(changed[i].second)};
        OVL_ASSERT(ovl_overlapping(scene, pairs[i].first, pairs[i].second) == begin);
        OVL_ASSERT(ovl_are_linked(scene, pairs[i].first, pairs[i].second) != begin);
    }
    if (count > 0 && !self->sink(self->context, self->worker, pairs, count, begin))
        atomic_store_explicit(self->stopped, true, memory_order_relaxed);
}

static void keep_changes(const ovl_pair_tester *self, const pair_list *changed, ovl_pair_origin origin)
{
    _Static_assert((int)SLICE <= (int)OVL_REPORTED_TOGETHER, "a slice's changes must fit");
    ovl_change_list list = was_linked(origin)         ? OVL_ENDS
                           : origin >= OVL_FROM_QUERY ? OVL_BEGINS_UNLESS_LINKED
                                                      : OVL_BEGINS;
    if (self->unreported->counts[list] + changed->count > OVL_REPORTED_TOGETHER)
        ovl_report_changes(self, list);
    memcpy(self->unreported->pairs[list] + self->unreported->counts[list], changed->items,
           changed->count * sizeof *changed->items);
    self->unreported->counts[list] += changed->count;

    // A proxy that relinks also queries, which finds an ended pair again if it is worth keeping.
    if (origin != OVL_FROM_LIST && origin != OVL_FROM_QUERY)
        OVL_APPEND(self->broadphase->forest.memory,
                   *(origin == OVL_CACHED_LINKED ? &self->shard->unlinked : &self->shard->linked),
                   changed->items, changed->count);
}

static void decide(const ovl_pair_tester *self, slice *pairs, ovl_pair_origin origin)
{
    const ovl_broadphase *broadphase = self->broadphase;
    const ovl_scene *scene = broadphase->scene;
    bool linked = was_linked(origin);
    pairs->changed.count = 0;
    if (origin >= OVL_FROM_QUERY && broadphase->groups.imprecise)
        drop_those_that_may_not_overlap(scene, &pairs->undecided);
    decide_in_floats(broadphase, pairs, linked);
    if (origin == OVL_CACHED_UNLINKED && broadphase->groups.imprecise) {
        drop_those_that_may_not_overlap(scene, &pairs->undecided);
        drop_those_that_may_not_overlap(scene, &pairs->changed);
    }
    broadphase->lists.items[self->worker].exact_tests += pairs->undecided.count;
    decide_exactly(scene, pairs, linked);
    if (pairs->changed.count > 0)
        keep_changes(self, &pairs->changed, origin);
}

bool ovl_pad_pairs(ovl_memory *memory, ovl_cached_pairs *list)
{
    if (!OVL_RESERVE_MORE(memory, *list, OVL_RETEST_PADDING))
        return false;
    memset(list->items + list->count, 0, OVL_RETEST_PADDING * sizeof(ovl_cached_pair));
    return true;
}

void ovl_test_pairs(const ovl_pair_tester *self, ovl_pair_origin origin, size_t first)
{
    const ovl_broadphase *broadphase = self->broadphase;
    ovl_cached_pairs *list = was_linked(origin) ? &self->shard->linked : &self->shard->unlinked;
    if (first == list->count || !ovl_pad_pairs(broadphase->forest.memory, list))
        return;
    uint32_t now = broadphase->now, limit = origin == OVL_CACHED_LINKED     ? now | OVL_STAMP_RELINK
                                            : origin == OVL_CACHED_UNLINKED ? now | OVL_STAMP_REQUERY
                                                                            : now + OVL_STAMP_BATCH;
    ovl_retest retest = {
        broadphase->bounds.items, was_linked(origin), ovl_oldest_cached_stamp(now), now, limit, NULL, NULL};
    ovl_prefetch_bytes(list->items + first,
                       ovl_smaller(list->count - first, SLICE / 2) * sizeof(ovl_cached_pair));
    slice pairs;
    pairs.unchanged = list->items + first;
    for (size_t at = first; at < list->count && !ovl_is_stopped(self); at += SLICE) {
        retest.unchanged = pairs.unchanged;
        retest.undecided = pairs.undecided.items;
        broadphase->forest.kernel.retest(&retest, list->items + at, ovl_smaller(SLICE, list->count - at));
        pairs.unchanged = retest.unchanged;
        pairs.undecided.count = (size_t)(retest.undecided - pairs.undecided.items);
        if (pairs.undecided.count > 0)
            decide(self, &pairs, origin);
    }
    list->count = (size_t)(pairs.unchanged - list->items);
}
