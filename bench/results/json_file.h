// Whole JSON documents: results and suites.
#pragma once

#include "support/json_lines.h"

enum {
    MAX_JSON_FILE_BYTES = 256 << 20
};

// Returns an object, or null on failure. "-" is standard input.
json_t *load_json_document(const char *path, problem *why);

// Passes an object with no "format" or "version", and refuses any others than these by name.
bool check_json_format(const json_t *object, const char *format, int version, problem *why);
