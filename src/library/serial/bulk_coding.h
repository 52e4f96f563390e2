// A bulk move as a recording holds it: its handles in runs, and its numbers in the frame's motion.
#pragma once

#include "serial/coder.h"

#include <overlap/characters.h>

void ovl_code_bulk_move(ovl_coder *coder, ovl_bulk_move_def *def);
void ovl_code_bulk_walk(ovl_coder *coder, ovl_bulk_walk_def *def);
