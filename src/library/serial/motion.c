// Words go in groups. A group is a byte with a bit for each of the four byte planes in which some error is
// not zero, and then those planes. The loops have a fixed length, so that compilers turn them into vector
// code.
#include "serial/motion.h"

enum {
    GROUP = 32, // GCC unrolls shorter loops and then fails to vectorise them
    PLANES = 4,
    PACK_GRAIN = 16384, // words
    MOST_PIECES = 16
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

static size_t most_bytes(size_t words)
{
    return words / GROUP * (1 + GROUP * PLANES);
}

// Each piece is packed where it would lie if no earlier one had shrunk.
typedef struct packing {
    const unsigned char *given;
    size_t count, piece_words;
    const uint32_t *latest;
    uint32_t *older;
    unsigned char *out;
    size_t sizes[MOST_PIECES];
} packing;

static void pack_piece(void *context, ovl_range piece)
{
    packing *job = context;
    size_t begin = piece.begin * job->piece_words, end = ovl_smaller(begin + job->piece_words, job->count);
    size_t whole = end / GROUP * GROUP;
    const unsigned char *given = job->given;
    const uint32_t *latest = job->latest;
    uint32_t *older = job->older, rest[GROUP] = {0};
    memcpy(rest, given + whole * sizeof *rest, (end - whole) * sizeof *rest);
    unsigned char *first = job->out + most_bytes(begin), *out = first;
    for (size_t at = begin; at < end; at += GROUP)
        out = pack_group(out, at < whole ? (const void *)(given + at * sizeof *rest) : rest, latest + at,
                         older + at);
    job->sizes[piece.begin] = (size_t)(out - first);
}

bool ovl_pack_motion(ovl_motion *self, ovl_memory *memory, ovl_workers *workers, const void *words,
                     size_t count)
{
    OVL_ASSERT(count > 0);
    size_t padded = whole_groups(count);
    if (!extend(self, memory, self->used + padded) ||
        !OVL_TRY_RESERVE(memory, self->packed, self->packed.count + most_bytes(padded)))
        return false;
    // One thread packs it in one piece, but it is still work that more could share.
    bool split = ovl_worth_splitting(workers, count, PACK_GRAIN);
    packing job = {.given = words,
                   .count = count,
                   .piece_words =
                       split && workers->threads > 1 ? whole_groups(count / MOST_PIECES + 1) : padded,
                   .latest = self->latest.items + self->used,
                   .older = self->older.items + self->used,
                   .out = self->packed.items + self->packed.count};
    size_t pieces = (count + job.piece_words - 1) / job.piece_words;
    ovl_for_tasks(workers, pieces, split, pack_piece, &job);
    self->packed.count += job.sizes[0];
    for (size_t piece = 1; piece < pieces; piece++) {
        memmove(self->packed.items + self->packed.count, job.out + most_bytes(piece * job.piece_words),
                job.sizes[piece]);
        self->packed.count += job.sizes[piece];
    }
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

uint64_t ovl_motion_memory(const unsigned char *bytes, size_t size)
{
    uint64_t groups = 0;
    for (size_t at = 0; at < size; at += 1 + GROUP * (size_t)ovl_popcount(bytes[at]))
        groups++;
    return groups * GROUP * 2 * sizeof(uint32_t);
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
