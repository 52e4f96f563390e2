// Whether one build is slower than another, from rounds in which both stepped through the same frames.
#pragma once

#include "bench/measure/session.h"

#define PAIRED_CONFIDENCE 0.99

// Repetition i of each row is round i, and there are at least two. `limit` is the fraction by which the
// mean may change and still be unchanged.
judgement judge_pair(const result_row *now, const result_row *before, double limit);

// Times each row of the new build with its counterpart, until the verdict is plain or `seconds_allowed` have
// passed, and gives the row its judgement.
bool compare_builds(session *run, double seconds_allowed, problem *why);
