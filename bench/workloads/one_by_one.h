// The cliff in which a crowd is made and read by single calls. Its twin uses whole arrays.
#pragma once

#include "bench/workloads/workload.h"

void plan_one_by_one(workload *self);
ovl_status play_one_by_one(workload *self, ovl_world *world);
