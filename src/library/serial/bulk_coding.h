// A bulk move as a recording holds it: its handles in runs, and its numbers in the frame's motion.
#pragma once

#include "serial/coder.h"

void ovl_code_bulk_move(ovl_coder *coder, ovl_bulk_move_def *def);
