// Whole JSON documents: results and suites.
#pragma once

#include "support/problem.h"

#include <jansson.h>

enum {
    MAX_JSON_FILE_BYTES = 256 << 20
};

// Each returns an object, or null on failure. "-" is standard input.
json_t *load_json_document(const char *path, problem *why);
json_t *parse_json_document(const char *name, const char *text, size_t length, problem *why);

// Passes an object with no "format" or "version", and refuses any others than these by name.
bool check_json_format(const json_t *object, const char *format, int version, problem *why);
