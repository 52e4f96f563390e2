// The numbers of bulk moves, which are nearly all of a large world's recording. Writing them out as they are
// would take longer than the frame that they are for.
//
// A frame's numbers form one row of 32-bit words. Most games give the same bodies in the same order each
// frame, so a word is predicted from the two frames before, as if at a steady speed, and only the bytes of
// the errors that are not zero are stored. A bad prediction costs one byte in 128. They come after the
// frame's records, so that a replay can unpack them before a benchmark's clock starts.
#pragma once

#include "threads/workers.h"

// All zeros is a recording's start.
typedef struct ovl_motion {
    ovl_indices latest;              // the words of the latest frame that had any
    ovl_indices older;               // those of the one before, until this frame's replace them
    size_t used;                     // of this frame's words
    size_t unpacked;                 // a reader's: how many it has
    OVL_ARRAY(unsigned char) packed; // a writer's
} ovl_motion;

// Packs an array of words, which may be unaligned. The bytes are the same on any workers. False if memory ran
// out.
bool ovl_pack_motion(ovl_motion *self, ovl_memory *memory, ovl_workers *workers, const void *words,
                     size_t count);

// How many bytes the two rows need for a frame's motion.
uint64_t ovl_motion_memory(const unsigned char *bytes, size_t size);

// Unpacks a whole frame. Gives OVL_ERROR_DAMAGED or OVL_ERROR_OUT_OF_MEMORY if it cannot.
ovl_status ovl_unpack_motion(ovl_motion *self, ovl_memory *memory, const unsigned char *bytes, size_t size);

// The next array that was packed, or null if the frame has too few words.
uint32_t *ovl_take_motion(ovl_motion *self, size_t count);

void ovl_end_motion_frame(ovl_motion *self);
void ovl_free_motion(ovl_motion *self, ovl_memory *memory);
