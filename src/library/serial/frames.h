// A recording's frames: records, then motion, then a trailer. A reader takes one whole, checked frame at a
// time.
#pragma once

#include "serial/coder.h"

// Writes what follows a frame's records, and passes it all on.
void ovl_end_frame(ovl_coder *coder, int64_t frame, uint64_t digest, ovl_block_end end);

typedef struct ovl_frame_reader {
    ovl_read_function *read;
    void *context;
    bool past_header;
    uint64_t chain;
    uint64_t load_limit; // the host's, or 0
    uint64_t payload_read;

    // The latest frame.
    OVL_ARRAY(unsigned char) bytes;
    bool is_last;
    int64_t frame;
    uint64_t digest;
} ovl_frame_reader;

// Points the coder at the next frame's records, or else sets its fault.
bool ovl_read_frame(ovl_frame_reader *reader, ovl_coder *coder);
