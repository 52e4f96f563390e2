// The page that charts benchmarks, tunings and profiles.
#pragma once

#include "bench/results/results.h"

#include <stdio.h>

typedef struct report {
    ARRAY(results) files;
    ARRAY(const char *) paths;       // that those were read from
    ARRAY(struct json_t *) profiles; // each has passed check_profile
} report;

void write_report_page(const report *all, FILE *out);
