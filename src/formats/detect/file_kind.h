// Keeps an output from replacing a file of another kind, as a slip in a command line would.
#pragma once

#include "support/output_file.h"

typedef enum file_kind {
    FILE_TRACE,
    FILE_SCENE,
    FILE_RECORDING,
    FILE_PAGE,
    FILE_RESULTS,
    FILE_RESULTS_TABLE,
    FILE_SUMMARY,
    FILE_TIMELINE,
    FILE_SUITE, // no command writes these
    FILE_TABLE,
    FILE_MESH,
    FILE_BINARY,
    FILE_KIND_COUNT
} file_kind;

// Fails if there is a file at `path`, which may be null, that holds anything but an earlier output of this
// kind. Text that is of no known kind is judged by its extension.
bool check_replaceable(const char *path, file_kind kind, problem *why);

// open_output, unless that would replace the input or a file of another kind.
output_file *open_output_of(const char *input_path, const char *path, file_kind kind, problem *why);
