// A bulk move as a recording holds it: its handles in runs, and its numbers in the frame's motion.
#pragma once

#include "serial/coder.h"

#include <overlap/arrays.h>
#include <overlap/characters.h>

void ovl_code_bulk_move(ovl_coder *coder, ovl_bulk_move_def *def);
void ovl_code_bulk_walk(ovl_coder *coder, ovl_bulk_walk_def *def);
void ovl_code_bulk_pose(ovl_coder *coder, ovl_bulk_pose_def *def);

// These are for arrays that do not come in every frame, and so stay out of the motion. Each returns the
// entries, which for a reader are packed.
const ovl_component *ovl_code_each_component(ovl_coder *coder, const ovl_component *components, size_t *count,
                                             size_t stride);
const void *ovl_code_each_row(ovl_coder *coder, ovl_number_type type, const void *rows, size_t stride,
                              size_t count, size_t columns);
