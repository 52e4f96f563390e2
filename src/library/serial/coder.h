// Turns values into the bytes of a file, or bytes back into values.
//
// One function does both for each type, so a reader and a writer cannot disagree. It is given a pointer to
// the value, and fills it in if the coder is reading. After a fault, reads give zeros and writes go
// nowhere, so callers need only check before they rely on a value.
#pragma once

#include "base/table.h"
#include "serial/blocks.h"
#include "serial/motion.h"

#include <overlap/recordings.h>

enum {
    OVL_MORE_BYTES_FOLLOW = 0x80 // in each byte of an integer but its last
};

typedef struct ovl_question ovl_question;

typedef struct ovl_sealed_block {
    unsigned char *bytes;
    size_t size;
} ovl_sealed_block;

typedef struct ovl_coder {
    bool reading;
    uint32_t version;        // of the file's format; a writer has the newest
    unsigned char *at, *end; // the rest of the present payload; a reader never writes there
    ovl_fault fault;
    ovl_memory *memory;
    void *context; // for the caller's functions
    ovl_motion motion;
    ovl_question *latest_questions; // by lane; only a recording has them

    // The geometry that the file has defined so far, by number. The coder holds a reference to each.
    OVL_ARRAY(const void *) geometries;

    // For writing.
    ovl_write_function *write;
    ovl_name_function *name; // may be null
    ovl_workers *workers;    // for bulk moves, which only a recording has
    unsigned char *block;
    uint64_t chain;
    ovl_table geometry_numbers; // by address
    ovl_indices spare_numbers;
    unsigned lane;
    bool drafts; // into a buffer that is no part of a file. It fails if that fills, or if it meets a geometry
    bool holds;  // `write` is not to be called now, so full blocks wait
    size_t held; // of `waiting`; the others are spare
    OVL_ARRAY(ovl_sealed_block) waiting;

    // For reading.
    ovl_identify_function *identify; // may be null
    bool holds_one_state;            // so nothing may follow it, as calls do in a recording
    bool skims;                      // it only passes over records, so it makes no geometry
    uint64_t memory_limit;           // for one state, for one record's lists, or for a frame's motion
    uint64_t memory_claimed;         // by the state or the call that is being read
    uint64_t saves_begun;
    size_t later_payload;             // in the blocks that follow `end` in memory, all of them checked
    OVL_ARRAY(unsigned char) room;    // for the lists of a record
    OVL_ARRAY(ovl_array) outgrown;    // earlier rooms, which the same record may still point into
    OVL_ARRAY(const void *) replaced; // likewise, geometry whose number has been given to another
} ovl_coder;

// Sets up a coder, and writes the file's header. It must be freed even if that leaves a fault.
void ovl_start_writing(ovl_coder *coder, ovl_memory *memory, ovl_file_kind kind, ovl_write_function *write,
                       void *context);

// Passes on the blocks that wait, and what has been coded since the last, even if that is nothing.
void ovl_write_block(ovl_coder *coder, ovl_block_end end);

void ovl_free_coder(ovl_coder *coder);

static inline bool ovl_is_sound(const ovl_coder *coder)
{
    return coder->fault.status == OVL_OK;
}

// Each sets the fault, and returns false. The first is for bytes that pass their checksum but make no sense.
OVL_COLD bool ovl_reject(ovl_coder *coder, const char *cause);
OVL_COLD bool ovl_run_out_of_memory(ovl_coder *coder);

// The host's limit, or else the default for a file of this size.
static inline uint64_t ovl_load_limit(uint64_t hosts, uint64_t file_bytes)
{
    return hosts ? hosts : OVL_LOAD_LIMIT_FLOOR + OVL_LOAD_LIMIT_FACTOR * file_bytes;
}

// Whether a reader may allocate so much. If not, it sets the fault. A claim adds to the state's earlier ones.
bool ovl_may_allocate(ovl_coder *coder, uint64_t bytes);
bool ovl_claim_memory(ovl_coder *coder, uint64_t bytes);

static inline size_t ovl_bytes_left(const ovl_coder *coder)
{
    return (size_t)(coder->end - coder->at) + coder->later_payload;
}

// For bytes that may go on into the next block.
void ovl_code_across_blocks(ovl_coder *coder, void *bytes, size_t size);

static inline void ovl_code_bytes(ovl_coder *coder, void *bytes, size_t size)
{
    if (OVL_UNLIKELY(size > (size_t)(coder->end - coder->at))) {
        ovl_code_across_blocks(coder, bytes, size);
        return;
    }
    if (coder->reading)
        memcpy(bytes, coder->at, size);
    else
        memcpy(coder->at, bytes, size);
    coder->at += size;
}

static inline void ovl_code_byte(ovl_coder *coder, uint8_t *byte)
{
    ovl_code_bytes(coder, byte, 1);
}

// Integers take as many bytes as they need.
void ovl_code_any_u64(ovl_coder *coder, uint64_t *value);

// Most take one.
static inline void ovl_code_u64(ovl_coder *coder, uint64_t *value)
{
    if (coder->at == coder->end || (coder->reading ? *coder->at : *value) >= OVL_MORE_BYTES_FOLLOW)
        ovl_code_any_u64(coder, value);
    else if (coder->reading)
        *value = *coder->at++;
    else
        *coder->at++ = (unsigned char)*value;
}

void ovl_code_u32(ovl_coder *coder, uint32_t *value);
void ovl_code_i64(ovl_coder *coder, int64_t *value);

// A number that must be below `limit`, such as an enumerator. Returns it.
static inline unsigned ovl_code_choice(ovl_coder *coder, unsigned value, unsigned limit)
{
    uint64_t wide = value;
    ovl_code_u64(coder, &wide);
    if (wide < limit)
        return (unsigned)wide;
    OVL_ASSERT(coder->reading);
    ovl_reject(coder, "a kind or a flag is unknown");
    return 0;
}

// Packs bools into one integer, the first in its lowest bit. Takes a pointer to each.
#define OVL_CODE_FLAGS(coder, ...) \
    ovl_code_flags(coder, (bool *[]){__VA_ARGS__}, sizeof((bool *[]){__VA_ARGS__}) / sizeof(bool *))

static inline unsigned ovl_pack_flags(bool *const *flags, size_t count)
{
    unsigned bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= (unsigned)*flags[i] << i;
    return bits;
}

static inline void ovl_code_flags(ovl_coder *coder, bool *const *flags, size_t count)
{
    unsigned bits = ovl_code_choice(coder, ovl_pack_flags(flags, count), 1U << count);
    for (size_t i = 0; i < count; i++)
        *flags[i] = bits >> i & 1;
}

// A count of things that take `least_bytes` or more each. A reader refuses more than could follow, so a
// false count cannot cause a large allocation.
void ovl_code_count(ovl_coder *coder, size_t *count, size_t least_bytes);

// Room that lasts until ovl_forget_lists. Null if memory ran out, or if `count` is 0.
void *ovl_list_room(ovl_coder *coder, size_t count, size_t item_size);

// Lets the next record have the room of the lists that have been read.
void ovl_forget_lists(ovl_coder *coder);

typedef void ovl_item_coder(ovl_coder *coder, void *item);

// Codes a count and the items. Returns them, which for a reader is in the room for lists.
const void *ovl_code_list(ovl_coder *coder, const void *items, size_t *count, size_t item_size,
                          ovl_item_coder *code_item);

// Codes `count` words of `width` bytes, unchanged but for their byte order. Returns them; a reader's may be
// unaligned.
const void *ovl_code_words(ovl_coder *coder, const void *words, size_t count, size_t width);
