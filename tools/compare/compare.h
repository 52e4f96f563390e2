// Compares two traces as they stream, and explains how they differ.
#pragma once

#include "compare/options.h"

#include <stdio.h>

typedef enum verdict {
    TRACES_MATCH,
    TRACES_DIFFER,
    COMPARE_FAILED
} verdict;

verdict compare_traces(const compare_options *options, FILE *out, problem *why);
