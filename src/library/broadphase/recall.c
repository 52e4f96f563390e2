// A shard's links while the margins have lapsed, and it has no other pairs.
//
// Each shard has its own run of tiles, and keeps the links that were last found there. Most are found there
// again, with proof that they still intersect, and so need nothing from outside the nearest caches. A link
// that is not found has ended, or has moved to where another shard will find it and take it over.
#include "broadphase/pair_tests.h"

enum {
    CELLS_PER_LINK = 16, // a link that loses its cell to another is only treated as one that has moved
    MOST_CELL_BITS = 17,
    PAIRS_TESTED_TOGETHER = 512
};

typedef struct recall {
    const ovl_pair_tester *tester;
    size_t count;    // of links, when it began
    uint16_t *cells; // each has the place of a link, or is left over from another shard
    unsigned shift;
    uint8_t *found; // the flags that each link was found with, or 0; then one for pairs that are not links
} recall;

static inline uint64_t key_of(ovl_cached_pair pair)
{
    uint64_t key;
    memcpy(&key, &pair, sizeof key);
    return key;
}

static inline size_t cell_of(uint64_t key, unsigned shift)
{
    return (size_t)(key * 0x9E3779B97F4A7C15U >> shift);
}

static bool index_links(recall *self, ovl_batch_lists *room)
{
    ovl_cached_pairs *links = &self->tester->shard->linked;
    ovl_memory *memory = self->tester->broadphase->forest.memory;
    size_t count = links->count;
    unsigned bits = (unsigned)ovl_smaller(ovl_bit_width(CELLS_PER_LINK * count | 1), MOST_CELL_BITS);
    while (room->cells.count < (size_t)1 << bits && !ovl_failed(memory))
        OVL_PUSH(memory, room->cells, 0);
    if (ovl_failed(memory) || !OVL_RESERVE(memory, room->unseen, count + 1) ||
        !OVL_RESERVE(memory, room->found, count + 1) || !ovl_pad_pairs(memory, links))
        return false;
    *self = (recall){self->tester, count, room->cells.items, 64 - bits, room->found.items};
    memset(self->found, 0, count);
    for (size_t i = 0; i < count; i++)
        room->cells.items[cell_of(key_of(links->items[i]), 64 - bits)] = (uint16_t)i;
    return true;
}

// Those are the pairs that it did not know as links.
static void test_strangers(const ovl_pair_tester *self)
{
    ovl_test_pairs(self, OVL_FROM_TILE, 0);
    self->shard->unlinked.count = 0;
}

// The links of a body that is relinking may be wrong, so those are not recalled. Each step has a loop of its
// own, so that its misses of the nearest cache overlap.
static bool look_for_links(void *context, const ovl_matching *found)
{
    const recall self = *(recall *)context;
    const size_t count = found->pair_count;
    ovl_cached_pairs *strangers = &self.tester->shard->unlinked;
    if (!OVL_RESERVE_MORE(self.tester->broadphase->forest.memory, *strangers, count))
        return false;
    const ovl_cached_pair *links = self.tester->shard->linked.items;
    ovl_cached_pair *pairs = strangers->items + strangers->count;
    uint32_t places[sizeof found->lowers / sizeof(uint32_t)];
    for (size_t i = 0; i < count; i++)
        pairs[i] = (ovl_cached_pair){found->lowers[i] & ~(uint32_t)OVL_FILED_FLAGS, found->uppers[i]};
    for (size_t i = 0; i < count; i++)
        places[i] = self.cells[cell_of(key_of(pairs[i]), self.shift)];
    for (size_t i = 0; i < count; i++)
        places[i] = (places[i] < self.count) & found->lowers[i] & OVL_FILED_SETTLED ? places[i]
                                                                                    : (uint32_t)self.count;
    for (size_t i = 0; i < count; i++)
        places[i] = key_of(links[places[i]]) == key_of(pairs[i]) ? places[i] : (uint32_t)self.count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        self.found[places[i]] = found->lowers[i] & OVL_FILED_FLAGS;
        pairs[kept] = pairs[i];
        kept += places[i] == self.count;
    }
    strangers->count += kept;
    if (strangers->count >= PAIRS_TESTED_TOGETHER)
        test_strangers(self.tester);
    return !ovl_is_stopped(self.tester);
}

// Moves the links that were not found to the worker's room, and those found without proof to the end of the
// list. Returns where those begin.
static size_t sort_links(const recall *self, ovl_batch_lists *room)
{
    ovl_memory *memory = self->tester->broadphase->forest.memory;
    ovl_cached_pairs *links = &self->tester->shard->linked, *unsure = &self->tester->shard->unlinked;
    if (!OVL_RESERVE(memory, *unsure, self->count + 1))
        return 0;
    ovl_cached_pair *sure = links->items, *doubted = unsure->items, *unseen = room->unseen.items;
    const ovl_cached_pair *old = links->items;
    const uint8_t *found = self->found;
    for (size_t i = 0, count = self->count; i < count; i++) {
        unsigned flags = found[i];
        *sure = *doubted = *unseen = old[i];
        sure += flags == OVL_FILED_FLAGS;
        doubted += flags == OVL_FILED_SETTLED;
        unseen += flags == 0;
    }
    room->unseen.count = (size_t)(unseen - room->unseen.items);
    memmove(sure, links->items + self->count, (links->count - self->count) * sizeof *sure);
    links->count -= self->count - (size_t)(sure - links->items);
    size_t start = links->count;
    OVL_APPEND(memory, *links, unsure->items, (size_t)(doubted - unsure->items));
    return start;
}

// The tiles have found those with a side in the batch.
static void keep_idle_links(const ovl_pair_tester *self, size_t first)
{
    const ovl_broadphase *broadphase = self->broadphase;
    ovl_cached_pairs *links = &self->shard->linked;
    size_t kept = first;
    for (size_t i = first; i < links->count; i++) {
        ovl_cached_pair link = links->items[kept] = links->items[i];
        uint32_t one = ovl_bounds_at(broadphase->bounds.items, link.first)->stamp,
                 other = ovl_bounds_at(broadphase->bounds.items, link.second)->stamp;
        kept += (one > other ? one : other) < broadphase->now;
    }
    links->count = kept;
}

void ovl_recall_links(const ovl_pair_tester *self, const ovl_tile_partners *partners, size_t first,
                      size_t end)
{
    const ovl_broadphase *broadphase = self->broadphase;
    ovl_batch_lists *room = &broadphase->lists.items[self->worker];
    recall job = {.tester = self};
    if (!index_links(&job, room))
        return;
    ovl_match_tiles(&broadphase->tiles, first, end,
                    &(ovl_tile_matcher){&broadphase->forest.kernel, broadphase->forest.memory, self->worker,
                                        partners, look_for_links, &job});
    test_strangers(self);
    size_t start = sort_links(&job, room);
    if (ovl_failed(broadphase->forest.memory))
        return;
    ovl_test_pairs(self, OVL_CACHED_LINKED, start);
    start = self->shard->linked.count;
    OVL_APPEND(broadphase->forest.memory, self->shard->linked, room->unseen.items, room->unseen.count);
    ovl_test_pairs(self, OVL_CACHED_LINKED, start);
    keep_idle_links(self, start);
}
