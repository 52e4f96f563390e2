// What `run --record` does: records a world to a file, from a given frame on.
//
// A new file is written in place as the run goes, since one that is cut short still plays. An earlier file is
// replaced only by the recording of a run that has succeeded.
#pragma once

#include "formats/input/input.h"
#include "support/output_file.h"

#include <stdio.h>

// Set the first three, and leave the rest zero.
typedef struct capture {
    const char *path; // null if nothing is to be recorded; "-" is standard output
    bool has_first_frame;
    int64_t first_frame;

    const input *source;
    FILE *file;
    output_file *replacement; // which owns `file`; null if that is a new one
    int write_error;          // an errno
    int64_t latest_frame;
    char name_room[INPUT_NAME_ROOM];
} capture;

// Call it after each batch is prepared. It starts the recording when that batch opens the first frame.
bool consider_recording(capture *self, const input *source, ovl_world *world, problem *why);

// Ends the recording of a run that has succeeded. Fails if it never began, or if a write failed on the way.
bool finish_capture(capture *self, const input *source, ovl_world *world, problem *why);

// Frees what is left, after any run. A new file keeps what led up to a failure.
void close_capture(capture *self, ovl_world *world);
