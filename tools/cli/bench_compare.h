// What `overlap bench` judges its rows against: another build, or an earlier run.
#pragma once

#include "bench/measure/session.h"

typedef struct verdict_job {
    const char *library_path, *against_path, *baseline_path; // each may be null
    double limit, seconds_allowed;
    unsigned fail_on; // a bit for each verdict; 0 for the default
    results baseline;
} verdict_job;

// Refuses options that do not go together.
bool check_compare_options(const verdict_job *job, problem *why);

// Loads the builds or the baseline, before any input is planned.
bool open_comparison(verdict_job *job, session *run, problem *why);

// Once the rows are planned: fails unless one of them can be compared.
bool check_some_row_matches(const verdict_job *job, const results *planned, problem *why);

// After measure_session.
bool judge_rows(const verdict_job *job, session *run, problem *why);

// Sums up the verdicts on standard error. True if one of them is to fail the run.
bool report_comparison(const verdict_job *job, const results *measured);
