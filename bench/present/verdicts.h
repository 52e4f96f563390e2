// The outcome of a comparison. `baseline` is null for a paired one.
#pragma once

#include "bench/present/table.h"
#include "bench/results/results.h"

// The columns that say which row this is.
void add_identity(table *grid, const result_row *row);

// As tables spell it.
const char *verdict_text(verdict found);

void write_verdicts(FILE *out, const results *measured, const results *baseline, table_style style);

// Sums up the verdicts, after anything that weakens them. Returns a bit for each kind that was given.
unsigned report_verdicts(FILE *out, const results *measured, const results *baseline);
