#include "serial/blocks.h"

#include "base/memory.h"
#include "serial/bytes.h"
#include "serial/checksum.h"

enum {
    MAGIC_BYTES = 8,
    END_SHIFT = 24 // of a block's first word, above the size
};

// The first byte is not ASCII and the last is a line end, so a transfer as text is noticed.
static const char magics[][MAGIC_BYTES + 1] = {
    [OVL_FILE_SAVE] = "\x89OVLSAV\n", [OVL_FILE_RECORDING] = "\x89OVLREC\n"};

// A word that is needed before any checksum can vouch for it is followed by its complement.
static void put_guarded(unsigned char *at, uint32_t word)
{
    ovl_put_32(at, word);
    ovl_put_32(at + 4, ~word);
}

static bool is_guarded(const unsigned char *at)
{
    return ovl_get_32(at + 4) == ~ovl_get_32(at);
}

static bool cut_short(ovl_fault *fault)
{
    return ovl_set_fault(fault, OVL_ERROR_CUT_SHORT, "it is cut short");
}

static bool starts_as(const unsigned char *header, size_t size, ovl_file_kind kind)
{
    return size == 0 || memcmp(header, magics[kind], ovl_smaller(size, MAGIC_BYTES)) == 0;
}

void ovl_write_header(unsigned char *header, ovl_file_kind kind, uint64_t *chain)
{
    memcpy(header, magics[kind], MAGIC_BYTES);
    put_guarded(header + MAGIC_BYTES, OVL_FORMAT_VERSION);
    *chain = ovl_checksum(header, OVL_HEADER_BYTES, 0);
}

static const char *name_stranger(const unsigned char *header, size_t size, ovl_file_kind wanted)
{
    if (wanted == OVL_FILE_SAVE)
        return starts_as(header, size, OVL_FILE_RECORDING) ? "it is a recording, not a save"
                                                           : "it does not begin as a save does";
    return starts_as(header, size, OVL_FILE_SAVE) ? "it is a save, not a recording"
                                                  : "it does not begin as a recording does";
}

bool ovl_check_header(const unsigned char *header, size_t size, ovl_file_kind kind, uint32_t *version,
                      uint64_t *chain, ovl_fault *fault)
{
    if (!starts_as(header, size, kind))
        return ovl_set_fault(fault, OVL_ERROR_DAMAGED, name_stranger(header, size, kind));
    if (size < OVL_HEADER_BYTES)
        return cut_short(fault);
    *version = ovl_get_32(header + MAGIC_BYTES);
    if (!is_guarded(header + MAGIC_BYTES) || *version == 0)
        return ovl_set_fault(fault, OVL_ERROR_DAMAGED, "its version number is damaged");
    if (*version > OVL_FORMAT_VERSION)
        return ovl_set_fault(fault, OVL_ERROR_UNSUPPORTED,
                             "its format is newer than version 2, so it needs a later release");
    *chain = ovl_checksum(header, OVL_HEADER_BYTES, 0);
    return true;
}

size_t ovl_seal_block(unsigned char *block, ovl_block_head head, uint64_t *chain)
{
    OVL_ASSERT(head.size <= OVL_MOST_PAYLOAD);
    size_t summed = OVL_BLOCK_HEAD_BYTES + head.size;
    put_guarded(block, (uint32_t)head.end << END_SHIFT | (uint32_t)head.size);
    *chain = ovl_checksum(block, summed, *chain);
    ovl_put_64(block + summed, *chain);
    return ovl_block_bytes(head);
}

bool ovl_check_block_head(const unsigned char *block, size_t size, ovl_block_head *head, ovl_fault *fault)
{
    if (size < OVL_BLOCK_HEAD_BYTES)
        return cut_short(fault);
    uint32_t payload = ovl_get_32(block) & ((1U << END_SHIFT) - 1), end = ovl_get_32(block) >> END_SHIFT;
    if (!is_guarded(block) || payload > OVL_MOST_PAYLOAD || end > OVL_ENDS_FILE)
        return ovl_set_fault(fault, OVL_ERROR_DAMAGED, "a block's head is damaged");
    *head = (ovl_block_head){payload, (ovl_block_end)end};
    return true;
}

bool ovl_check_block(const unsigned char *block, size_t size, ovl_block_head head, uint64_t *chain,
                     ovl_fault *fault)
{
    if (size < ovl_block_bytes(head))
        return cut_short(fault);
    size_t summed = OVL_BLOCK_HEAD_BYTES + head.size;
    *chain = ovl_checksum(block, summed, *chain);
    return ovl_get_64(block + summed) == *chain ||
           ovl_set_fault(fault, OVL_ERROR_DAMAGED, "it is damaged: a checksum does not match");
}
