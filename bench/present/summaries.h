// Results as tables.
#pragma once

#include "bench/present/table.h"
#include "bench/results/results.h"

void write_summary(FILE *out, const results *measured, table_style style);

void write_tuning_summary(FILE *out, const results *measured);
