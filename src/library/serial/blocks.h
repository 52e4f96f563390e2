// What saves and recordings share: a header, then checksummed blocks. docs/binary-formats.md has the layout.
#pragma once

#include <overlap/types.h>

enum {
    OVL_FORMAT_VERSION = 2,
    OVL_HEADER_BYTES = 16,
    OVL_BLOCK_HEAD_BYTES = 8,
    OVL_BLOCK_TAIL_BYTES = 8,
    OVL_MOST_PAYLOAD = 1 << 18, // so that a block stays in the cache until it is summed and written
    OVL_MOST_BLOCK_BYTES = OVL_BLOCK_HEAD_BYTES + OVL_MOST_PAYLOAD + OVL_BLOCK_TAIL_BYTES
};

typedef enum ovl_file_kind {
    OVL_FILE_SAVE,
    OVL_FILE_RECORDING
} ovl_file_kind;

// What ends with a block.
typedef enum ovl_block_end {
    OVL_ENDS_NOTHING,
    OVL_ENDS_FRAME,
    OVL_ENDS_FILE
} ovl_block_end;

typedef struct ovl_block_head {
    size_t size; // of the payload
    ovl_block_end end;
} ovl_block_head;

// The first thing that went wrong in reading or writing. All zeros is none.
typedef struct ovl_fault {
    ovl_status status;
    const char *cause; // a fixed sentence
} ovl_fault;

// Keeps the first fault only, and returns false.
static inline bool ovl_set_fault(ovl_fault *fault, ovl_status status, const char *cause)
{
    if (fault->status == OVL_OK)
        *fault = (ovl_fault){status, cause};
    return false;
}

// Each block's checksum is seeded with the one before, so blocks cannot be lost or exchanged unnoticed.
// `chain` carries it from one of these calls to the next.
void ovl_write_header(unsigned char *header, ovl_file_kind kind, uint64_t *chain);
bool ovl_check_header(const unsigned char *header, size_t size, ovl_file_kind kind, uint32_t *version,
                      uint64_t *chain, ovl_fault *fault);

// Fills in the head and tail of a block whose payload is in place. Returns the block's whole size.
size_t ovl_seal_block(unsigned char *block, ovl_block_head head, uint64_t *chain);

// `size` is how many bytes there are at `block`, which may be too few. The first looks at the head alone.
bool ovl_check_block_head(const unsigned char *block, size_t size, ovl_block_head *head, ovl_fault *fault);
bool ovl_check_block(const unsigned char *block, size_t size, ovl_block_head head, uint64_t *chain,
                     ovl_fault *fault);

static inline size_t ovl_block_bytes(ovl_block_head head)
{
    return OVL_BLOCK_HEAD_BYTES + head.size + OVL_BLOCK_TAIL_BYTES;
}
