// Suites: inputs with saved command-line options. docs/benchmarking.md describes the file.
#pragma once

#include "support/memory.h"
#include "support/problem.h"

// An option as it would be typed, without its dashes. A list is joined by commas.
typedef struct setting {
    char *name, *value;
} setting;

typedef struct suite_entry {
    char *spec;              // a file's path starts from the suite's folder
    char *label;             // may be null
    ARRAY(setting) settings; // the suite's, then its own
} suite_entry;

typedef ARRAY(suite_entry) suite;

bool is_built_in_suite(const char *name);

// Whether a name given in place of an input is a built-in suite's, or a .json file that lists "inputs".
bool is_suite(const char *name);

// Appends a built-in suite's entries, or a file's. Free the suite even on failure.
bool read_suite(const char *name, suite *read, problem *why);

// Takes over the strings.
void add_suite_entry(suite *entries, char *spec, char *label);

void free_suite(suite *owned);
