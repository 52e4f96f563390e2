// A world's own threads, which help the caller with its loops.
#pragma once

#include "threads/loop.h"

// What came of one loop.
typedef struct ovl_teamwork {
    uint32_t workers;     // that were dealt a slice
    double seconds_saved; // an estimate; negative if the caller would have been quicker alone
} ovl_teamwork;

// A team of up to `size` workers, the caller included: fewer if the system is short of threads, and null if
// it would have no helper. Unless `crowded`, it has no more than the cores that the caller may run on.
ovl_team *ovl_team_start(ovl_memory *memory, uint32_t size, bool crowded);

// Whether this is a forked child, which has the team's memory but not its threads.
bool ovl_team_left_behind(const ovl_team *team);

// Returns once the whole loop has run, having waited only for ranges that a helper had started.
ovl_teamwork ovl_team_run(ovl_team *team, const ovl_loop *loop);

void ovl_team_stop(ovl_memory *memory, ovl_team *team);
