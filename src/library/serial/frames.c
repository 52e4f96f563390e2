#include "serial/frames.h"

#include "serial/bytes.h"

// Where the trailer has each of its values.
enum {
    MOTION_SIZE_AT = 0,
    FRAME_AT = 8,
    DIGEST_AT = 16,
    TRAILER_BYTES = 24
};

void ovl_end_frame(ovl_coder *coder, int64_t frame, uint64_t digest, ovl_block_end end)
{
    unsigned char trailer[TRAILER_BYTES];
    ovl_put_64(trailer + MOTION_SIZE_AT, coder->motion.packed.count);
    ovl_put_64(trailer + FRAME_AT, (uint64_t)frame);
    ovl_put_64(trailer + DIGEST_AT, digest);
    ovl_code_across_blocks(coder, coder->motion.packed.items, coder->motion.packed.count);
    ovl_end_motion_frame(&coder->motion);
    ovl_code_bytes(coder, trailer, sizeof trailer);
    ovl_write_block(coder, end);
}

// Returns how many bytes came, which is fewer than `size` only at the end.
static size_t fill(ovl_frame_reader *reader, unsigned char *bytes, size_t size)
{
    size_t filled = 0;
    for (size_t count = 1; filled < size && count > 0; filled += ovl_smaller(count, size - filled))
        count = reader->read(reader->context, bytes + filled, size - filled);
    return filled;
}

static bool read_header(ovl_frame_reader *reader, ovl_coder *coder)
{
    unsigned char header[OVL_HEADER_BYTES];
    size_t size = fill(reader, header, sizeof header);
    reader->past_header = true;
    return ovl_check_header(header, size, OVL_FILE_RECORDING, &coder->version, &reader->chain, &coder->fault);
}

// Adds a block's payload to the frame. Room grows by a block at a time, so only with bytes that are there.
static bool read_block(ovl_frame_reader *reader, ovl_coder *coder, ovl_block_head *head)
{
    unsigned char start[OVL_BLOCK_HEAD_BYTES];
    if (!ovl_check_block_head(start, fill(reader, start, sizeof start), head, &coder->fault))
        return false;
    if (!OVL_TRY_RESERVE(coder->memory, reader->bytes, reader->bytes.count + ovl_block_bytes(*head)))
        return ovl_run_out_of_memory(coder);
    unsigned char *block = memcpy(reader->bytes.items + reader->bytes.count, start, sizeof start);
    size_t size = sizeof start + fill(reader, block + sizeof start, ovl_block_bytes(*head) - sizeof start);
    if (!ovl_check_block(block, size, *head, &reader->chain, &coder->fault))
        return false;
    memmove(block, block + sizeof start, head->size);
    reader->bytes.count += head->size;
    reader->payload_read += head->size;
    return true;
}

static bool split_frame(ovl_frame_reader *reader, ovl_coder *coder)
{
    if (reader->bytes.count < TRAILER_BYTES)
        return ovl_reject(coder, "a frame has no trailer");
    size_t size = reader->bytes.count - TRAILER_BYTES;
    const unsigned char *trailer = reader->bytes.items + size;
    uint64_t motion_size = ovl_get_64(trailer + MOTION_SIZE_AT);
    memcpy(&reader->frame, &(uint64_t){ovl_get_64(trailer + FRAME_AT)}, sizeof reader->frame);
    reader->digest = ovl_get_64(trailer + DIGEST_AT);

    ovl_end_motion_frame(&coder->motion);
    coder->memory_limit = ovl_load_limit(reader->load_limit, reader->payload_read);
    if (motion_size <= size &&
        !ovl_may_allocate(coder, ovl_motion_memory(trailer - motion_size, (size_t)motion_size)))
        return false;
    ovl_status status = OVL_ERROR_DAMAGED;
    if (motion_size <= size)
        status = ovl_unpack_motion(&coder->motion, coder->memory, trailer - motion_size, (size_t)motion_size);
    if (status != OVL_OK)
        return status == OVL_ERROR_DAMAGED ? ovl_reject(coder, "a frame's motion is unfinished")
                                           : ovl_run_out_of_memory(coder);
    coder->at = reader->bytes.items;
    coder->end = coder->at + size - motion_size;
    return true;
}

bool ovl_read_frame(ovl_frame_reader *reader, ovl_coder *coder)
{
    if (!reader->past_header && !read_header(reader, coder))
        return false;
    reader->bytes.count = 0;
    ovl_block_head head = {0, OVL_ENDS_NOTHING};
    while (head.end == OVL_ENDS_NOTHING)
        if (!read_block(reader, coder, &head))
            return false;
    reader->is_last = head.end == OVL_ENDS_FILE;
    if (reader->is_last && fill(reader, (unsigned char[1]){0}, 1) > 0)
        return ovl_reject(coder, "other bytes follow its end");
    return split_frame(reader, coder);
}
