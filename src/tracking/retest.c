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

// A pair, and which of its sides an update of this step reaches.
typedef struct sides {
    uint32_t a, b;
    bool visited[2];
    bool refreshed; // either
} sides;

static inline sides sides_of(const ovl_broadphase *broadphase, ovl_pair pair)
{
    uint32_t first = ovl_bounds_at(broadphase->bounds.items, pair.first)->stamp;
    uint32_t second = ovl_bounds_at(broadphase->bounds.items, pair.second)->stamp, now = broadphase->now;
    return (sides){ovl_proxy_at(pair.first),
                   ovl_proxy_at(pair.second),
                   {ovl_is_visit(first, now), ovl_is_visit(second, now)},
                   (first > second ? first : second) >= (now | OVL_STAMP_REFRESHED)};
}

// The side that the merge reaches first makes the change. Under one lead, that is left to the merge.
OVL_SPECIALISED void plan_change(const ovl_scene *scene, sides both, bool begin, outputs *out)
{
    uint32_t a = both.a, b = both.b, lead_a = lead_of(scene, a), lead_b = lead_of(scene, b);
    uint32_t turn_a = scene->orders.items[lead_a] | (both.visited[0] - 1U),
             turn_b = scene->orders.items[lead_b] | (both.visited[1] - 1U);
    uint32_t swap = 0 - (uint32_t)(turn_b < turn_a); // as a branch, it would be a coin toss
    *out->changes++ = (ovl_change){
        .lead = lead_a ^ ((lead_a ^ lead_b) & swap), a ^ ((a ^ b) & swap), b ^ ((a ^ b) & swap), begin, 0};
    if (turn_a == turn_b)
        *out->changes++ = (ovl_change){.lead = lead_b, b, a, begin, 0};
}

// For a visited pair that is no longer as its list says.
OVL_SPECIALISED void reverse(const ovl_finder *self, ovl_pair pair, sides both, pass kind, outputs *out)
{
    if (kind == NEW_UNLINKED && ovl_are_linked(self->links, both.a, both.b))
        return;
    plan_change(self->scene, both, kind != LINKED, out);
    // If a side of a pair that has ended is refreshed, its query finds the pair again.
    *out->changed = pair;
    out->changed += kind != LINKED || !both.refreshed;
}

OVL_SPECIALISED void prefetch_for_bounds(const ovl_finder *self, ovl_pair pair, pass kind)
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

// Moves to the front the pairs that need the exact test, and returns their number.
OVL_SPECIALISED size_t decide_by_bounds(const ovl_finder *self, ovl_pair *doubted, size_t count, pass kind,
                                        outputs *out)
{
    const ovl_broadphase *broadphase = &self->scene->broadphase;
    size_t undecided = 0;
    for (size_t i = 0; i < count + LOOKAHEAD; i++) {
        if (i < count)
            prefetch_for_bounds(self, doubted[i], kind);
        if (i < LOOKAHEAD)
            continue;
        ovl_pair pair = doubted[i - LOOKAHEAD];
        sides both = sides_of(broadphase, pair);
        if (kind != LINKED && !ovl_may_overlap(self->scene, both.a, both.b))
            continue;
        if (!both.visited[0] && !both.visited[1])
            *out->unchanged++ = pair;
        else if (ovl_bounds_confirm(&broadphase->bounds.items[both.a], &broadphase->bounds.items[both.b],
                                    kind != LINKED))
            reverse(self, pair, both, kind, out);
        else
            doubted[undecided++] = pair;
    }
    return undecided;
}

// A component's state says where its rig is, so it is fetched further ahead.
static void decide_exactly(const ovl_finder *self, const ovl_pair *pairs, size_t count, pass kind,
                           outputs *out)
{
    const ovl_scene *scene = self->scene;
    self->lane->exact_tests += count;
    for (size_t i = 0; i < count + LOOKAHEAD; i++) {
        if (i < count) {
            ovl_prefetch_body(scene, ovl_proxy_at(pairs[i].first));
            ovl_prefetch_body(scene, ovl_proxy_at(pairs[i].second));
        }
        if (i - LOOKAHEAD / 2 < count) {
            ovl_prefetch_rotation(scene, ovl_proxy_at(pairs[i - LOOKAHEAD / 2].first));
            ovl_prefetch_rotation(scene, ovl_proxy_at(pairs[i - LOOKAHEAD / 2].second));
        }
        if (i < LOOKAHEAD)
            continue;
        ovl_pair pair = pairs[i - LOOKAHEAD];
        if (ovl_test_exactly(scene, ovl_proxy_at(pair.first), ovl_proxy_at(pair.second)) == (kind == LINKED))
            *out->unchanged++ = pair;
        else
            reverse(self, pair, sides_of(&scene->broadphase, pair), kind, out);
    }
}

// Decides the pairs that the kernel left in doubt. Returns the new end of the unchanged ones.
OVL_SPECIALISED ovl_pair *decide(const ovl_finder *self, ovl_pair *doubted, size_t count, pass kind,
                                 ovl_pair *unchanged)
{
    ovl_lane *lane = self->lane;
    ovl_pairs *other_list = &lane->pairs[kind != LINKED];
    if (count == 0 || !OVL_RESERVE_MORE(self->scene->memory, *other_list, count) ||
        !OVL_RESERVE_MORE(self->scene->memory, lane->changes, 2 * count))
        return unchanged;
    outputs out = {unchanged, other_list->items + other_list->count,
                   lane->changes.items + lane->changes.count};
    size_t undecided = decide_by_bounds(self, doubted, count, kind, &out);
    outputs rest = out; // a copy, so that the loop above keeps its own in registers
    if (undecided > 0)
        decide_exactly(self, doubted, undecided, kind, &rest);
    other_list->count = (size_t)(rest.changed - other_list->items);
    lane->changes.count = (size_t)(rest.changes - lane->changes.items);
    return rest.unchanged;
}

// Appends to the lane's lists those of `pairs` that have a stamp in the window. The list of their
// own kind has room for them.
OVL_SPECIALISED void retest_pairs(const ovl_finder *self, pass kind, const ovl_pair *pairs, size_t count,
                                  uint32_t oldest_stamp, uint32_t stamp_limit)
{
    const ovl_broadphase *broadphase = &self->scene->broadphase;
    ovl_pairs *list = &self->lane->pairs[kind == LINKED];
    ovl_pair doubted[SLICE + OVL_RETEST_BLOCK];
    ovl_retest retest = {
        broadphase->bounds.items, kind == LINKED, oldest_stamp, stamp_limit, list->items + list->count, NULL};
    for (size_t at = 0; at < count; at += SLICE) {
        retest.doubted = doubted;
        broadphase->tree.kernel.retest(&retest, pairs + at, ovl_smaller(SLICE, count - at));
        retest.confirmed = decide(self, doubted, (size_t)(retest.doubted - doubted), kind, retest.confirmed);
    }
    list->count = (size_t)(retest.confirmed - list->items);
}

bool ovl_pad_pairs(ovl_memory *memory, ovl_pairs *list)
{
    if (!OVL_RESERVE_MORE(memory, *list, OVL_RETEST_PADDING))
        return false;
    memset(list->items + list->count, 0, OVL_RETEST_PADDING * sizeof(ovl_pair));
    return true;
}

void ovl_retest_cached(const ovl_finder *self, bool linked, size_t begin, size_t end)
{
    const ovl_broadphase *broadphase = &self->scene->broadphase;
    if (begin == end ||
        !OVL_RESERVE_MORE(self->scene->memory, self->lane->pairs[linked], end - begin + OVL_RETEST_BLOCK))
        return;
    const ovl_pair *pairs = self->lane->previous_pairs[linked].items + begin;
    uint32_t oldest = ovl_oldest_cached_stamp(broadphase);
    if (linked)
        retest_pairs(self, LINKED, pairs, end - begin, oldest, broadphase->now | OVL_STAMP_RELINKED);
    else
        retest_pairs(self, CACHED_UNLINKED, pairs, end - begin, oldest,
                     broadphase->now | OVL_STAMP_REFRESHED);
}

void ovl_test_new(const ovl_finder *self, bool linked, size_t first)
{
    ovl_pairs *list = &self->lane->pairs[linked];
    size_t count = list->count - first;
    if (count == 0 || !ovl_pad_pairs(self->scene->memory, list))
        return;
    list->count = first;
    if (linked)
        retest_pairs(self, LINKED, list->items + first, count, 0, INT32_MAX);
    else
        retest_pairs(self, NEW_UNLINKED, list->items + first, count, 0, INT32_MAX);
}
