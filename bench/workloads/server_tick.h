// The cliff that has most of the others in it at once.
#pragma once

#include "bench/workloads/workload.h"

void plan_server_tick(workload *self);
ovl_status play_server_tick(workload *self, ovl_world *world);
