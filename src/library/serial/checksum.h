// The checksum of a block, and the digest of a frame's events.
#pragma once

#include <overlap/events.h>

// XXH64, as Yann Collet's xxHash specification defines it, so that other programs can check a file.
uint64_t ovl_checksum(const unsigned char *bytes, size_t size, uint64_t seed);

// Continues a digest, which starts at 0, with the kinds, flags and handles of some events.
uint64_t ovl_digest_events(uint64_t digest, const ovl_events *events);
