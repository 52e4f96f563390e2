#include "cli/bench_compare.h"

#include "bench/decide/baseline.h"
#include "bench/decide/paired.h"
#include "bench/present/verdicts.h"
#include "support/machine.h"

#include <math.h>
#include <unistd.h>

bool check_compare_options(const verdict_job *job, problem *why)
{
    if (job->against_path && job->baseline_path)
        return fail(why, "give --against or --baseline, not both");
    if (job->library_path && !job->against_path)
        return fail(why, "--library needs --against, the build to compare it with");
    if (job->fail_on && !job->against_path && !job->baseline_path)
        return fail(why, "--fail-on needs --against or --baseline");
    return true;
}

// The linked build as a shared library. It is loaded as the old build is, so that a difference in the cost of
// a call cannot pass for a change.
static library *load_own_library(problem *why)
{
    char *path = beside_program(OVERLAP_INSTALLED_LIBRARY);
    if (access(path, F_OK) != 0) {
        free(path);
        path = beside_program(OVERLAP_BUILT_LIBRARY);
    }
    char *plain = realpath(path, NULL);
    library *own = plain ? load_library(plain, why) : NULL;
    if (!plain)
        fail(why, "this program's own shared library is not at %s; name one with --library",
             OVERLAP_INSTALLED_LIBRARY);
    free(plain);
    free(path);
    return own;
}

bool open_comparison(verdict_job *job, session *run, problem *why)
{
    comparison *compared = &run->results.comparison;
    *compared = (comparison){.max_regression = job->limit, .confidence = NAN, .baseline_load = NAN};
    run->results.compared = job->against_path || job->baseline_path;
    if (job->baseline_path) {
        bool read = read_results(job->baseline_path, &job->baseline, why);
        *compared = baseline_terms(&job->baseline, job->baseline_path, job->limit);
        return read;
    }
    if (!job->against_path)
        return true;
    run->old_build = load_library(job->against_path, why);
    if (run->old_build)
        run->new_build = job->library_path ? load_library(job->library_path, why) : load_own_library(why);
    if (!run->new_build)
        return false;
    compared->paired = true;
    compared->confidence = PAIRED_CONFIDENCE;
    set_label(compared->library, library_path(run->new_build));
    set_label(compared->against, job->against_path);
    return true;
}

static bool check_some_row_is_paired(const results *planned, problem *why)
{
    const char *reason = "only Overlap's own rows are compared, so add it to --engines";
    for (const result_row *row = planned->rows; row < planned->rows + planned->row_count; row++) {
        if (strcmp(row->engine, "old") == 0)
            return true;
        if (row->judged)
            reason = row->judgement.remark;
    }
    return fail(why, "%s", reason);
}

bool check_some_row_matches(const verdict_job *job, const results *planned, problem *why)
{
    if (!job->baseline_path)
        return !job->against_path || check_some_row_is_paired(planned, why);
    const result_row *namesake = NULL;
    for (size_t i = 0; i < planned->row_count; i++) {
        const result_row *before = find_row(&job->baseline, planned->rows[i].name);
        if (rows_match(&planned->rows[i], before))
            return true;
        namesake = namesake ? namesake : before;
    }
    if (namesake)
        return fail(why, "%s: no row matches this run: its %s had other contents, frames or seed",
                    job->baseline_path, namesake->name);
    return fail(why, "%s: no row matches this run: it starts with %s, and this run with %s",
                job->baseline_path, job->baseline.rows[0].name, planned->rows[0].name);
}

bool judge_rows(const verdict_job *job, session *run, problem *why)
{
    if (job->baseline_path)
        return compare_with_baseline(run, &job->baseline, why);
    return compare_builds(run, job->seconds_allowed, why);
}

bool report_comparison(const verdict_job *job, const results *measured)
{
    unsigned failing = job->fail_on ? job->fail_on : 1U << VERDICT_SLOWER;
    return measured->compared && (report_verdicts(stderr, measured) & failing);
}
