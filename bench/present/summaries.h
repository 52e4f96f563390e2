// Results as tables.
#pragma once

#include "bench/decide/baseline.h"
#include "bench/present/table.h"

// A run beside its baseline, with a judgement for each of the run's rows.
typedef struct comparison {
    const results *baseline;
    const judgement *judgements;
    double limit;
} comparison;

// `against` may be null.
void write_summary(FILE *out, const results *measured, const comparison *against, table_style style);

// Sums up the verdicts, after anything that weakens them. True if a row is slower.
bool report_comparison(FILE *out, const results *measured, const comparison *against);

void write_tuning_summary(FILE *out, const results *measured);

// Says what makes the timings doubtful, and what to do about it.
void write_warnings(FILE *out, const results *measured);
