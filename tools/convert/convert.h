// Turns a recording into a scene.
#pragma once

#include "formats/input/input.h"
#include "support/output_file.h"

#include <stdio.h>

typedef struct conversion_options {
    bool has_first_frame;
    int64_t first_frame;
    FILE *warnings; // gets a line for each kind of thing that the scene cannot say exactly
} conversion_options;

// `source` is a recording, opened with a batch limit of 1.
bool convert_recording(input *source, const conversion_options *options, output_file *scene, problem *why);
