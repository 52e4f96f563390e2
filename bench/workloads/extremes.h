// The cliffs in which there is a great deal of one thing: arenas, filters, ignored actors, links, corners or
// walls.
#pragma once

#include "bench/workloads/workload.h"

void plan_arenas(workload *self);
void plan_filters(workload *self);

void plan_ignores(workload *self);
ovl_status play_ignores(workload *self, ovl_world *world);

void plan_zone_rollback(workload *self);
ovl_status play_zone_rollback(workload *self, ovl_world *world);

void plan_barrels(workload *self);
ovl_status play_barrels(workload *self, ovl_world *world);

void plan_spikes(workload *self);
ovl_status play_spikes(workload *self, ovl_world *world);

void plan_burst(workload *self);
ovl_status play_burst(workload *self, ovl_world *world);
