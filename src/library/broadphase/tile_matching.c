// The pairs within one tile.
//
// Each axis of a tile is cut into *levels*. For a block of boxes, a table has the set of those that begin at
// or below each level, and of those that end at or above it. The candidates of a box are then what six such
// sets and that of its partners have in common.
#include "broadphase/tiles.h"

static inline const ovl_filed_box *chunk_before(const ovl_tile_file *file, uint32_t end)
{
    return &file->chunks.items[(size_t)(end - 1) / OVL_CHUNK_BOXES * OVL_CHUNK_BOXES];
}

static void prefetch_tile(const ovl_tiles *self, size_t tile)
{
    for (const ovl_tile_file *file = self->files.items; file < self->files.items + self->files.count; file++)
        for (uint32_t end = file->ends.items[tile]; end > 0;
             end = file->earlier_chunks.items[(end - 1) / OVL_CHUNK_BOXES])
            ovl_prefetch_scattered_bytes(chunk_before(file, end),
                                         (size_t)((end - 1) % OVL_CHUNK_BOXES + 1) * sizeof(ovl_filed_box));
}

// Brings a tile's boxes together, with as many blank ones after them as the kernels read. False if memory ran
// out.
static bool gather(const ovl_tiles *self, size_t tile, ovl_tile_file *own, ovl_memory *memory)
{
    own->boxes.count = 0;
    for (const ovl_tile_file *file = self->files.items; file < self->files.items + self->files.count; file++)
        for (uint32_t end = file->ends.items[tile]; end > 0;
             end = file->earlier_chunks.items[(end - 1) / OVL_CHUNK_BOXES])
            OVL_APPEND(memory, own->boxes, chunk_before(file, end), (end - 1) % OVL_CHUNK_BOXES + 1);
    if (!OVL_RESERVE_MORE(memory, own->boxes, 32))
        return false;
    for (size_t i = 0; i < 32 - own->boxes.count % 32; i++)
        own->boxes.items[own->boxes.count + i] = (ovl_filed_box){0, 0};
    return true;
}

static bool give_pairs(ovl_matching *matching, const ovl_tile_matcher *matcher)
{
    bool goes_on = matching->pair_count == 0 || matcher->sink(matcher->context, matching);
    matching->pair_count = 0;
    return goes_on;
}

static bool match_boxes(ovl_matching *matching, const ovl_tile_matcher *matcher, const ovl_filed_box *boxes,
                        size_t count)
{
    for (size_t first = 0; first + 1 < count; first += OVL_SET_BITS) {
        matching->block = boxes + first;
        matcher->kernel->tabulate(&matching->table, matching->block, ovl_smaller(count - first, OVL_SET_BITS),
                                  matcher->partners);
        for (size_t at = first; at < count; at += OVL_MATCHED_TOGETHER) {
            matching->askers = boxes + at;
            matcher->kernel->look_up(matching, ovl_smaller(count - at, OVL_MATCHED_TOGETHER));
            while (matching->word_count > 0) {
                matcher->kernel->take_candidates(matching);
                if (matching->pair_count >= OVL_FOUND_TOGETHER && !give_pairs(matching, matcher))
                    return false;
            }
        }
    }
    return true;
}

void ovl_match_tiles(const ovl_tiles *self, size_t first, size_t end, const ovl_tile_matcher *matcher)
{
    ovl_tile_file *own = &self->files.items[matcher->worker];
    if (!OVL_RESERVE(matcher->memory, own->room, sizeof(ovl_matching) + OVL_SMALLEST_PAGE))
        return;
    ovl_matching *matching = (void *)(own->room.items + -(uintptr_t)own->room.items % OVL_SMALLEST_PAGE);
    matching->sure_places = self->grid.sure_places;
    matching->pair_count = 0;
    for (size_t tile = first; tile < end; tile++) {
        if (tile == first)
            prefetch_tile(self, tile);
        if (tile + 1 < end)
            prefetch_tile(self, tile + 1);
        if (!gather(self, tile, own, matcher->memory) ||
            !match_boxes(matching, matcher, own->boxes.items, own->boxes.count))
            return;
    }
    give_pairs(matching, matcher);
}
