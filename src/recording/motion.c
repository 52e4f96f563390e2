// Words go in groups. A group is a byte with a bit for each of the four byte planes in which some error is
// not zero, and then those planes. The loops have a fixed length, so that compilers turn them into vector
// code.
#include "recording/motion.h"

enum {
    GROUP = 32, // GCC unrolls shorter loops and then fails to vectorise them
    PLANES = 4
};

static size_t whole_groups(size_t count)
{
    return (count + GROUP - 1) / GROUP * GROUP;
}

// Words that no earlier frame had are 0.
static bool extend(ovl_motion *self, ovl_memory *memory, size_t count)
{
    size_t known = self->latest.count;
    if (count <= known)
        return true;
    if (!OVL_TRY_RESERVE(memory, self->latest, count) || !OVL_TRY_RESERVE(memory, self->older, count))
        return false;
    memset(self->latest.items + known, 0, (count - known) * sizeof(uint32_t));
    memset(self->older.items + known, 0, (count - known) * sizeof(uint32_t));
    self->latest.count = self->older.count = count;
    return true;
}

// An error's sign goes in its lowest bit, so that a small one has only low bytes.
static inline unsigned char *pack_group(unsigned char *out, const void *given,
                                        const uint32_t *restrict latest, uint32_t *restrict older)
{
    uint32_t words[GROUP], errors[GROUP], any = 0;
    memcpy(words, given, sizeof words);
    for (size_t i = 0; i < GROUP; i++) {
        uint32_t error = words[i] - (2 * latest[i] - older[i]);
        errors[i] = error << 1 ^ (0 - (error >> 31));
        any |= errors[i];
    }
    memcpy(older, words, sizeof words);
    unsigned char *planes = out++;
    *planes = 0;
    for (unsigned plane = 0; any != 0; plane++, any >>= 8) {
        if (!(any & 0xFF))
            continue;
        *planes |= (unsigned char)(1U << plane);
        for (size_t i = 0; i < GROUP; i++)
            out[i] = (unsigned char)(errors[i] >> 8 * plane);
        out += GROUP;
    }
    return out;
}

bool ovl_pack_motion(ovl_motion *self, ovl_memory *memory, const void *words, size_t count)
{
    size_t padded = whole_groups(count), whole = count / GROUP * GROUP;
    if (!extend(self, memory, self->used + padded) ||
        !OVL_TRY_RESERVE(memory, self->packed, self->packed.count + padded * PLANES + padded / GROUP))
        return false;
    const unsigned char *given = words;
    const uint32_t *latest = self->latest.items + self->used;
    uint32_t *older = self->older.items + self->used, rest[GROUP] = {0};
    unsigned char *out = self->packed.items + self->packed.count;
    memcpy(rest, given + whole * sizeof *rest, (count - whole) * sizeof *rest);
    for (size_t at = 0; at < padded; at += GROUP)
        out = pack_group(out, at < whole ? (const void *)(given + at * sizeof *rest) : rest, latest + at,
                         older + at);
    self->packed.count = (size_t)(out - self->packed.items);
    self->used += padded;
    return true;
}

// Returns the end of the group, or null if it is not whole.
static const unsigned char *unpack_group(const unsigned char *at, const unsigned char *end,
                                         const uint32_t *restrict latest, uint32_t *restrict older)
{
    uint32_t errors[GROUP] = {0};
    for (unsigned planes = *at++, plane = 0; planes != 0; plane++, planes >>= 1) {
        if (!(planes & 1))
            continue;
        if (plane >= PLANES || end - at < GROUP)
            return NULL;
        for (size_t i = 0; i < GROUP; i++)
            errors[i] |= (uint32_t)at[i] << 8 * plane;
        at += GROUP;
    }
    for (size_t i = 0; i < GROUP; i++)
        older[i] = 2 * latest[i] - older[i] + (errors[i] >> 1 ^ (0 - (errors[i] & 1)));
    return at;
}

ovl_status ovl_unpack_motion(ovl_motion *self, ovl_memory *memory, const unsigned char *bytes, size_t size)
{
    for (const unsigned char *end = bytes + size; bytes < end; self->unpacked += GROUP) {
        if (!extend(self, memory, self->unpacked + GROUP))
            return OVL_ERROR_OUT_OF_MEMORY;
        bytes =
            unpack_group(bytes, end, self->latest.items + self->unpacked, self->older.items + self->unpacked);
        if (!bytes)
            return OVL_ERROR_DAMAGED;
    }
    return OVL_OK;
}

uint32_t *ovl_take_motion(ovl_motion *self, size_t count)
{
    if (count > self->unpacked - self->used)
        return NULL;
    self->used += whole_groups(count);
    return self->older.items + self->used - whole_groups(count);
}

void ovl_end_motion_frame(ovl_motion *self)
{
    if (self->used > 0)
        ovl_array_swap(&self->latest.raw, &self->older.raw);
    self->used = self->unpacked = self->packed.count = 0;
}

void ovl_free_motion(ovl_motion *self, ovl_memory *memory)
{
    ovl_array_free(memory, &self->latest.raw);
    ovl_array_free(memory, &self->older.raw);
    ovl_array_free(memory, &self->packed.raw);
}
