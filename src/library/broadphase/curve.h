// The order in which a tree is built: by class of size, then along a Morton curve.
#pragma once

#include "broadphase/tree.h"

// Leaves the tree's members, of which it has some, in order in the forest's sorter, and fills `splits` and
// the tree's typical size. The forest must have the room.
void ovl_order_along_curve(ovl_tree *tree);
