// The outcome of a comparison, for the terminal and the report page alike.
#pragma once

#include "bench/present/table.h"
#include "bench/results/results.h"

// A verdict as it is shown, gravest first. A wrong answer is never called faster or unchanged.
typedef enum outcome {
    OUTCOME_SLOWER,
    OUTCOME_OTHER_EVENTS,
    OUTCOME_INCONCLUSIVE,
    OUTCOME_FASTER,
    OUTCOME_UNCHANGED,
    OUTCOME_UNMATCHED,
    OUTCOME_COUNT
} outcome;

extern const char *const outcome_names[OUTCOME_COUNT];

outcome outcome_of(const judgement *found);

typedef ARRAY(const result_row *) row_list;

// Those that were judged, and then those that only the baseline has. The caller frees the list.
row_list list_judged_rows(const results *measured);

// The columns that say which row this is.
void add_identity(table *grid, const result_row *row);

void write_verdicts(FILE *out, const results *measured, table_style style);

// Sums up the verdicts. Returns a bit for each kind that was given.
unsigned report_verdicts(FILE *out, const results *measured);
