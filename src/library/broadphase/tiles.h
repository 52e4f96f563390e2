// Finds every pair of boxes that meet, from nothing, in a few passes that each stream through memory.
//
// Space is cut into *tiles* of a few hundred boxes, and a box is filed in each that it reaches. One tile fits
// in the nearest cache, where its boxes are matched with each other 256 at a time, whatever their sizes.
#pragma once

#include "broadphase/kernel.h"
#include "threads/workers.h"

enum {
    OVL_CHUNK_BOXES = 32
};

// What one worker has filed, and its room to match a tile in. Each tile has a chain of *chunks* of boxes.
typedef struct ovl_tile_file {
    _Alignas(OVL_CACHE_LINE) OVL_ARRAY(ovl_filed_box) chunks;
    ovl_indices earlier_chunks; // for each chunk, where its tile ended before it was begun
    ovl_indices ends;           // for each tile, just past its last box, or 0
    OVL_ARRAY(ovl_filed_box) boxes;
    OVL_ARRAY(char) room; // for a matching, which would not fit the small stacks of a host's scheduler
} ovl_tile_file;

// All zeros is empty.
typedef struct ovl_tiles {
    ovl_tile_grid grid;
    OVL_ARRAY(ovl_tile_file) files;
} ovl_tiles;

static inline bool ovl_is_tiled(const ovl_tile_source *source, size_t slot)
{
    return (source->roles[slot] & source->wanted) == source->wanted;
}

// Fits the grid to a sample of the boxes, unless it will do as it is. Returns false if none would tell them
// apart, or they are few among the slots: then a tree is quicker. Any grid finds the right pairs.
bool ovl_lay_tiles(ovl_tile_grid *grid, const ovl_tile_source *source, const ovl_workers *workers);

// Files the boxes in the tiles of `self->grid`.
void ovl_fill_tiles(ovl_tiles *self, const ovl_tile_source *source, const ovl_kernel *kernel,
                    ovl_workers *workers);

// Receives the pairs of a matching, some at a time. Returns false to stop.
typedef bool ovl_pairs_sink(void *context, const ovl_matching *found);

typedef struct ovl_tile_matcher {
    const ovl_kernel *kernel;
    ovl_memory *memory;
    uint32_t worker;
    const ovl_tile_partners *partners;
    ovl_pairs_sink *sink;
    void *context;
} ovl_tile_matcher;

// Matches the tiles [first, end). Over all of them, that gives once each every pair of partners that meet,
// and a few that do not.
void ovl_match_tiles(const ovl_tiles *self, size_t first, size_t end, const ovl_tile_matcher *matcher);

void ovl_free_tiles(ovl_tiles *self, ovl_memory *memory);
