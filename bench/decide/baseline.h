// Whether a row is slower than it was in an earlier run.
#pragma once

#include "bench/measure/session.h"

#define DEFAULT_MAX_REGRESSION 0.05
#define BASELINE_CONFIDENCE 0.95

// The baseline's row of the same name, or null.
const result_row *find_row(const results *baseline, const char *name);

// Whether `before`, which may be null, timed the same input as `now`.
bool rows_match(const result_row *now, const result_row *before);

// `before` may be null.
judgement judge_row(const result_row *now, const result_row *before, const comparison *terms);

// How often to measure a row afresh because it looks slower, or 0.
uint32_t repetitions_to_confirm(const result_row *now, const result_row *before, const comparison *terms);

// The verdict once a row that looked slower has been measured afresh.
judgement judge_again(const result_row *fresh, const result_row *before, const comparison *terms);

comparison baseline_terms(const results *baseline, const char *name, double limit);

// Judges each row on the terms that `now` has, without measuring again, and lists those that are absent. A
// row with no namesake may be set against one with other options. False if no row has a counterpart.
bool judge_stored_rows(results *now, const results *baseline);

// Gives each of the session's rows its judgement, and lists those that are absent.
bool compare_with_baseline(session *run, const results *baseline, problem *why);
