// Results as tables.
#pragma once

#include "bench/present/table.h"
#include "bench/results/results.h"

// A line on the build and the processor.
void write_machine(FILE *out, const machine *host, table_style style);

void write_summary(FILE *out, const results *measured, table_style style);

void write_tuning_summary(FILE *out, const results *measured);
