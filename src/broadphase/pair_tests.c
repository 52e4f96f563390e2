#include "broadphase/pair_tests.h"

#include "broadphase/measure.h"
#include "scene/links.h"

enum {
    SLICE = 512,
    LOOKAHEAD = 12
};

typedef struct pair_list {
    size_t count;
    ovl_cached_pair items[SLICE + OVL_BLOCK_PAIRS];
} pair_list;

// The pairs that one shape test is to decide.
typedef struct shape_list {
    pair_list pairs;
    ovl_shape_pair shapes[SLICE + OVL_BLOCK_PAIRS];
} shape_list;

// A slice of pairs on its way through the tests.
typedef struct slice {
    ovl_cached_pair *unchanged; // in the shard's list
    pair_list undecided, changed;
    shape_list by_shape[2]; // boxes, and then those with a radius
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
    ovl_prefetch(&scene->pairings.items[ovl_proxy_at(pair.first)]);
    ovl_prefetch(&scene->pairings.items[ovl_proxy_at(pair.second)]);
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

// Moves on the pairs that the bounds prove to have changed, and those that float shapes may decide.
OVL_SPECIALISED void decide_by_bounds(const ovl_broadphase *broadphase, slice *pairs, bool linked,
                                      pair_list *shaped)
{
    size_t count = pairs->undecided.count;
    pairs->undecided.count = shaped->count = 0;
    for (size_t i = 0; i < count; i++) {
        ovl_cached_pair pair = pairs->undecided.items[i];
        const ovl_bounds *a = ovl_bounds_at(broadphase->bounds.items, pair.first),
                         *b = ovl_bounds_at(broadphase->bounds.items, pair.second);
        bool changed = ovl_bounds_confirm(a, b, !linked);
        float inset = ovl_minf(a->inset, b->inset);
        bool has_shapes = ovl_has_float_shape(inset) & !ovl_is_unrotated_box(inset);
        append_if(&pairs->changed, pair, changed);
        append_if(shaped, pair, !changed & has_shapes);
        append_if(&pairs->undecided, pair, !changed & !has_shapes);
    }
}

// The first of a pair is the shape with no radius, or the larger.
static inline float rank_of(const ovl_float_shape *shape)
{
    return shape->size[3] > 0 ? -1 : shape->size[0] + shape->size[1] + shape->size[2];
}

static void sort_by_shape(const ovl_broadphase *broadphase, const pair_list *shaped, shape_list by_shape[2])
{
    _Static_assert(sizeof(ovl_float_shape) == sizeof(ovl_bounds), "a pair's offsets serve for both");
    const char *shapes = (const char *)broadphase->shapes.items;
    size_t counts[2] = {0, 0};
    for (size_t i = 0; i < shaped->count + LOOKAHEAD; i++) {
        if (i < shaped->count) {
            ovl_prefetch(shapes + shaped->items[i].first);
            ovl_prefetch(shapes + shaped->items[i].second);
        }
        if (i < LOOKAHEAD)
            continue;
        ovl_cached_pair pair = shaped->items[i - LOOKAHEAD];
        float first = rank_of((const ovl_float_shape *)(shapes + pair.first));
        float second = rank_of((const ovl_float_shape *)(shapes + pair.second));
        uint32_t swap = (pair.first ^ pair.second) & (0 - (uint32_t)(first < second));
        pair = (ovl_cached_pair){pair.first ^ swap, pair.second ^ swap};

        bool rounded = ovl_minf(first, second) < 0;
        size_t at = rounded ? counts[1] : counts[0];
        counts[0] += !rounded;
        counts[1] += rounded;
        by_shape[rounded].pairs.items[at] = pair;
        by_shape[rounded].shapes[at] = ovl_pair_shapes(ovl_bounds_at(broadphase->bounds.items, pair.first),
                                                       (const ovl_float_shape *)(shapes + pair.first),
                                                       ovl_bounds_at(broadphase->bounds.items, pair.second),
                                                       (const ovl_float_shape *)(shapes + pair.second));
    }
    by_shape[0].pairs.count = counts[0];
    by_shape[1].pairs.count = counts[1];
}

static void decide_by_shape(slice *pairs, shape_list *list, ovl_shape_test *test, bool linked)
{
    size_t count = list->pairs.count;
    for (size_t i = count; i % OVL_BLOCK_PAIRS != 0; i++)
        list->shapes[i] = list->shapes[0];
    ovl_verdicts verdicts[SLICE / OVL_BLOCK_PAIRS];
    test(list->shapes, count, verdicts);

    for (size_t first = 0; first < count; first += OVL_BLOCK_PAIRS) {
        const ovl_cached_pair *block = list->pairs.items + first;
        ovl_verdicts verdict = verdicts[first / OVL_BLOCK_PAIRS];
        OVL_ASSERT(!(verdict.apart & verdict.intersecting));
        unsigned size = (unsigned)ovl_smaller(count - first, OVL_BLOCK_PAIRS);
        unsigned same = linked ? verdict.intersecting : verdict.apart;
        for (unsigned i = 0; i < size; i++) {
            *pairs->unchanged = block[i];
            pairs->unchanged += same >> i & 1;
        }
        for (unsigned rest = ~same & ((1U << size) - 1); rest; rest &= rest - 1) {
            unsigned i = ovl_trailing_zeros(rest);
            bool decided = (unsigned)(verdict.apart | verdict.intersecting) >> i & 1;
            append_if(&pairs->changed, block[i], decided);
            append_if(&pairs->undecided, block[i], !decided);
        }
    }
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

// A query also finds the pairs that were linked already and still intersect. They are cached as such.
static void drop_linked(const ovl_scene *scene, pair_list *list)
{
    size_t count = list->count;
    for (size_t i = 0; i < count && i < LOOKAHEAD; i++)
        ovl_prefetch(&scene->lists.items[ovl_proxy_at(list->items[i].first)]);
    list->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + LOOKAHEAD < count)
            ovl_prefetch(&scene->lists.items[ovl_proxy_at(list->items[i + LOOKAHEAD].first)]);
        ovl_cached_pair pair = list->items[i];
        append_if(list, pair, !ovl_are_linked(scene, ovl_proxy_at(pair.first), ovl_proxy_at(pair.second)));
    }
}

static void report_changes(const ovl_pair_tester *self, const pair_list *changed, ovl_pair_origin origin)
{
    const ovl_scene *scene = self->broadphase->scene;
    ovl_component_pair reported[SLICE];
    for (size_t i = 0; i < changed->count; i++) {
        reported[i] = (ovl_component_pair){ovl_proxy_at(changed->items[i].first),
                                           ovl_proxy_at(changed->items[i].second)};
        OVL_ASSERT(ovl_overlapping(scene, reported[i].first, reported[i].second) != was_linked(origin));
        OVL_ASSERT(ovl_are_linked(scene, reported[i].first, reported[i].second) == was_linked(origin));
    }
    if (!self->sink(self->context, self->worker, reported, changed->count, !was_linked(origin)))
        atomic_store_explicit(self->stopped, true, memory_order_relaxed);

    // A proxy that relinks also queries, which finds an ended pair again if it is worth keeping.
    ovl_cached_pairs *other_list = was_linked(origin) ? &self->shard->unlinked : &self->shard->linked;
    if (origin != OVL_FROM_LIST)
        OVL_APPEND(scene->memory, *other_list, changed->items, changed->count);
}

static void decide(const ovl_pair_tester *self, slice *pairs, ovl_pair_origin origin)
{
    const ovl_broadphase *broadphase = self->broadphase;
    const ovl_scene *scene = broadphase->scene;
    bool linked = was_linked(origin);
    pair_list shaped;
    pairs->changed.count = 0;
    if (origin == OVL_FROM_QUERY)
        drop_those_that_may_not_overlap(scene, &pairs->undecided);
    if (linked)
        decide_by_bounds(broadphase, pairs, true, &shaped);
    else
        decide_by_bounds(broadphase, pairs, false, &shaped);
    if (shaped.count > 0) {
        sort_by_shape(broadphase, &shaped, pairs->by_shape);
        decide_by_shape(pairs, &pairs->by_shape[0], broadphase->forest.kernel.test_boxes, linked);
        decide_by_shape(pairs, &pairs->by_shape[1], broadphase->forest.kernel.test_rounded, linked);
    }
    if (origin == OVL_CACHED_UNLINKED) {
        drop_those_that_may_not_overlap(scene, &pairs->undecided);
        drop_those_that_may_not_overlap(scene, &pairs->changed);
    }
    broadphase->lists.items[self->worker].exact_tests += pairs->undecided.count;
    decide_exactly(scene, pairs, linked);
    if (origin == OVL_FROM_QUERY)
        drop_linked(scene, &pairs->changed);
    if (pairs->changed.count > 0)
        report_changes(self, &pairs->changed, origin);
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
