// A *sheet* holds some bodies as they once were, in the order of their slots, with a tree to find them by.
//
// A tree over every body would take as long to build as a step does. But bodies in neighbouring slots are
// often neighbours in space, as one player's hitboxes are, so the tree's leaves are *runs* of such bodies.
#pragma once

#include "base/quad.h"
#include "narrowphase/shapes.h"
#include "threads/sort.h"

// A component at one frame.
typedef struct ovl_past_body {
    ovl_shape shape; // before scaling; OVL_SHAPE_NONE if it was not solid
    const ovl_geometry *geometry;
    ovl_transform transform;
    bool jumped; // since the frame before
} ovl_past_body;

// The same, as a sheet stores it. The time that a step takes to remember goes by the size of this.
typedef struct ovl_sheet_row {
    ovl_vec3 position, size;
    ovl_quat rotation;
    uint32_t generation;
    uint8_t kind;
    bool jumped;
    bool is_detailed; // it is scaled or a geometry, and so its details have been written
} ovl_sheet_row;

typedef struct ovl_row_details {
    ovl_vec3 scale;
    const ovl_geometry *geometry;
    uint64_t since; // for a body that has woken, the first tick of its rest
} ovl_row_details;

// What the bodies of a run stay within. Between two frames a body has the shape of one and a scale between
// both, so those are kept apart.
typedef struct ovl_run_bounds {
    ovl_vec3 low, high;   // of their positions
    double radius, scale; // the radius is OVL_SHEET_EDGE if some number is out of range
} ovl_run_bounds;

typedef struct ovl_run {
    ovl_run_bounds bounds;
    uint32_t begin, end; // rows
    uint32_t first_slot, last_slot;
    bool jumped;      // all did, or none
    bool is_detailed; // some are
} ovl_run;

enum {
    OVL_SHEET_FAN = 8,
    OVL_SHEET_LEVELS = 12, // at most
    OVL_LONGEST_RUN = 16,

    // The times at which a box holds its bodies.
    OVL_AT_FRAME = 1,
    OVL_ON_THE_WAY = 2 // from the frame before
};

// A node's child: another node, or a run.
typedef struct ovl_sheet_branch {
    uint32_t first : 25;    // the node, or the run's first row
    uint32_t row_count : 5; // 0 for a node
    uint32_t when : 2;      // 0 if there is no such child
} ovl_sheet_branch;

// Its boxes are relative to the sheet's origin, and rounded outwards.
typedef struct ovl_sheet_node {
    ovl_quad faces[2][3][OVL_SHEET_FAN / 4]; // low and high, by axis and child
    ovl_sheet_branch children[OVL_SHEET_FAN];
} ovl_sheet_node;

// All zeros is empty.
typedef struct ovl_sheet {
    ovl_indices slots;
    OVL_ARRAY(ovl_sheet_row) rows;
    OVL_ARRAY(ovl_row_details) details;
    OVL_ARRAY(const void *) geometries; // those that it holds
    OVL_ARRAY(ovl_run) runs;
    OVL_ARRAY(ovl_sheet_node) nodes; // the root is last
    ovl_vec3 origin;
} ovl_sheet;

// The row of a slot, or OVL_NONE. Most bodies keep their row from frame to frame, so it tries `guess` first.
uint32_t ovl_find_row(const ovl_sheet *sheet, uint32_t slot, size_t guess);

static inline bool ovl_is_row_of(const ovl_sheet *sheet, size_t row, uint32_t slot)
{
    return row < sheet->slots.count && sheet->slots.items[row] == slot;
}

ovl_past_body ovl_read_row(const ovl_sheet *sheet, size_t row);

// It takes no hold on the body's geometry, so threads may write different rows at once.
void ovl_write_row(ovl_sheet *sheet, size_t row, uint32_t generation, const ovl_past_body *body,
                   uint64_t since);

// Each is false if memory ran out.
bool ovl_add_row(ovl_memory *memory, ovl_sheet *sheet, ovl_component component, const ovl_past_body *body,
                 uint64_t since);
bool ovl_hold_geometry(ovl_memory *memory, ovl_sheet *sheet, const ovl_geometry *geometry);
bool ovl_reserve_sheet(ovl_memory *memory, ovl_sheet *sheet, const ovl_sheet *model);

// Room must have been reserved.
void ovl_copy_sheet(ovl_sheet *to, const ovl_sheet *from);

// It keeps its room, unless that was for a burst.
void ovl_empty_sheet(ovl_memory *memory, ovl_sheet *sheet);

void ovl_free_sheet(ovl_memory *memory, ovl_sheet *sheet);
size_t ovl_sheet_size(const ovl_sheet *sheet);

// ---- The tree ----

// Past every coordinate that is in range, and small enough that its square is a float.
#define OVL_SHEET_EDGE 1e18

typedef struct ovl_branch_box {
    ovl_quad low, high;
    ovl_sheet_branch branch;
    uint32_t key; // where on the curve it starts
} ovl_branch_box;

// Room for building trees, kept between uses. All zeros is empty.
typedef struct ovl_sheet_room {
    ovl_sorter sorter;
    ovl_indices slots;
    OVL_ARRAY(ovl_run) runs;
    OVL_ARRAY(ovl_branch_box) boxes;
} ovl_sheet_room;

void ovl_free_sheet_room(ovl_memory *memory, ovl_sheet_room *room);

typedef struct ovl_indexing {
    ovl_sheet *sheet;
    ovl_memory *memory;   // the sheet's
    ovl_workers *workers; // whose memory the room has
    ovl_sheet_room *room;
    const ovl_sheet *before[2]; // where its bodies were a frame earlier; either may be null

    // Unless null, writes some rows, on any worker, so that they are read while they are in the cache.
    void (*fill)(void *context, size_t begin, size_t end);
    void *context;
} ovl_indexing;

// Makes a sheet's runs and tree.
void ovl_index_sheet(const ovl_indexing *job);
