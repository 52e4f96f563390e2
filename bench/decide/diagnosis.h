// Why frames were slow, and what would help.
#pragma once

#include "bench/measure/ledger.h"
#include "bench/results/profile.h"

// Fills in a profile's times, and its `slowest` slowest frames.
void explain_frames(profile *found, const ledger *account, size_t slowest);

// Once it has those, its threads and its costs.
void give_advice(profile *found);

// What a phase or the like does, in a few words. Empty for a call, whose name says it.
const char *meaning_of(const char *name);
