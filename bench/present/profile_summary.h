// A profile, for the terminal.
#pragma once

#include "bench/results/profile.h"

void write_profile_summary(FILE *out, const profile *found);
