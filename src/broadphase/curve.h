// Orders a tree's proxies by size class and then along a Morton curve.
#pragma once

#include "broadphase/tree.h"

// Leaves the proxies that are not absent, in order, as the first values of `tree->sorter`, and
// returns their number. `tree->rifts[i]` then says how large a cell of the curve begins at item i:
// cutting at the widest rifts gives groups that do not overlap. Returns 0 if memory ran out.
size_t ovl_order_along_curve(ovl_tree *tree);
