// Creation order.
#pragma once

#include "scene/scene.h"
#include "threads/sort.h"

// Sorts components, in place. `sorter` is only borrowed.
void ovl_sort_by_creation(const ovl_scene *scene, ovl_workers *workers, ovl_sorter *sorter,
                          uint32_t *components, size_t count);

// Fills an empty list with every component, in creation order. False if `memory` ran out.
bool ovl_list_by_creation(const ovl_scene *scene, ovl_memory *memory, ovl_indices *slots);

// Closes the gaps that destroyed components have left in the numbering, before it runs out. No call may be in
// progress.
void ovl_renumber(ovl_scene *scene);
