// Retesting a lane's cached pairs, and turning those that have changed into the step's changes.
#pragma once

#include "tracking/plan.h"

// One lane's view of the step. It writes only to the lane.
typedef struct ovl_finder {
    const ovl_scene *scene;
    const ovl_links *links;
    ovl_lane *lane;
} ovl_finder;

// Follows a list with the pairs that the kernels read past its end. False if memory ran out.
bool ovl_pad_pairs(ovl_memory *memory, ovl_pairs *list);

// Retests `previous_pairs[linked][begin, end)` into the lane's lists, dropping those that are too
// old or will be found again.
void ovl_retest_cached(const ovl_finder *self, bool linked, size_t begin, size_t end);

// Tests the pairs that this round has added to a list from `first` on. A new unlinked pair may in
// truth be linked, or be one that may not overlap: it is dropped if ever it intersects.
void ovl_test_new(const ovl_finder *self, bool linked, size_t first);
