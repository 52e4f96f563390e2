// Whether a row is slower than it was.
#pragma once

#include "bench/results/results.h"

typedef enum verdict {
    VERDICT_UNMATCHED,
    VERDICT_INCONCLUSIVE,
    VERDICT_UNCHANGED,
    VERDICT_FASTER,
    VERDICT_SLOWER
} verdict;

extern const char *const verdict_names[VERDICT_SLOWER + 1];

typedef struct judgement {
    verdict verdict;
    const char *remark;              // never null
    double before_ms, now_ms;        // medians of the repetitions' means
    double drift;                    // how many times slower the machine was than for the baseline
    double p;                        // two-sided, that the change is past the limit; NaN if it is not
    uint32_t repetitions_to_confirm; // a row that looks slower is to be measured afresh this often
} judgement;

// The baseline's row of the same name, or null.
const result_row *find_row(const results *baseline, const char *name);

// Whether `before`, which may be null, timed the same input as `now`.
bool rows_match(const result_row *now, const result_row *before);

// Whether the U test could tell any two runs with these numbers of repetitions apart.
bool can_be_significant(size_t count, size_t other_count);

// `limit` is the fraction by which the time may change and still be unchanged.
judgement judge_row(const result_row *now, const result_row *before, double limit);

// The verdict once a row that looked slower has been measured afresh.
judgement judge_again(const result_row *fresh, const result_row *before, double limit);
