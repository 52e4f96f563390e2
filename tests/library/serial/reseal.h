// Gives altered saves and recordings right checksums, so that their readers see what was altered.
//
// It knows the format from docs/binary-formats.md alone, and sums with libxxhash, so it also checks that
// page.
#pragma once

#include "tests/model/tape.h"

#include <stdint.h>
#include <xxhash.h>

enum {
    FILE_HEADER = 16,
    BLOCK_HEAD = 8,
    BLOCK_TAIL = 8,
    MOST_PAYLOAD = 1 << 18,
    ENDS_FILE = 2
};

static inline uint32_t word_at(const unsigned char *at)
{
    return at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline void put_little_endian(unsigned char *at, uint64_t value)
{
    for (int i = 0; i < 8; i++)
        at[i] = (unsigned char)(value >> 8 * i);
}

static inline bool looks_like_head(const unsigned char *bytes, size_t size, size_t at)
{
    if (at + BLOCK_HEAD > size)
        return at == size;
    uint32_t word = word_at(bytes + at);
    return word == ~word_at(bytes + at + 4) && word >> 24 <= ENDS_FILE &&
           (word & 0xFFFFFF) - 1 < MOST_PAYLOAD;
}

// If a block's size no longer leads to the next head, that is found by its look, so bytes may be put in or
// taken out.
static inline size_t next_block_head(const unsigned char *bytes, size_t size, size_t head)
{
    size_t at = head + BLOCK_HEAD + BLOCK_TAIL, payload = word_at(bytes + head) & 0xFFFFFF;
    if (payload > 0 && looks_like_head(bytes, size, at + payload))
        return at + payload;
    while (!looks_like_head(bytes, size, at))
        at++;
    return at;
}

static inline void reseal(unsigned char *bytes, size_t size)
{
    if (size < FILE_HEADER + BLOCK_HEAD + BLOCK_TAIL)
        return;
    uint64_t chain = XXH64(bytes, FILE_HEADER, 0);
    for (size_t at = FILE_HEADER, next; at + BLOCK_HEAD + BLOCK_TAIL <= size; at = next) {
        next = next_block_head(bytes, size, at);
        size_t payload = next - at - BLOCK_HEAD - BLOCK_TAIL;
        uint32_t head = (uint32_t)(next == size ? ENDS_FILE : bytes[at + 3] & 1) << 24 | (uint32_t)payload;
        put_little_endian(bytes + at, (uint64_t)~head << 32 | head);
        chain = XXH64(bytes + at, BLOCK_HEAD + payload, chain);
        put_little_endian(bytes + next - BLOCK_TAIL, chain);
    }
}
