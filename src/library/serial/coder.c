#include "serial/coder.h"

#include "serial/bytes.h"

enum {
    MOST_INTEGER_BYTES = 10,
    LARGEST_ITEM = 128,
    MOST_WAITING_BLOCKS = 256 // 64 MiB
};

static void hand_over(ovl_coder *coder, const unsigned char *bytes, size_t size)
{
    if (ovl_is_sound(coder) && !coder->write(coder->context, bytes, size))
        ovl_set_fault(&coder->fault, OVL_ERROR_WRITE_FAILED, "a write failed");
}

static void begin_block(ovl_coder *coder)
{
    coder->at = coder->block + OVL_BLOCK_HEAD_BYTES;
    coder->end = coder->at + OVL_MOST_PAYLOAD;
}

void ovl_start_writing(ovl_coder *coder, ovl_memory *memory, ovl_file_kind kind, ovl_write_function *write,
                       void *context)
{
    *coder = (ovl_coder){.version = OVL_FORMAT_VERSION, .memory = memory, .context = context, .write = write};
    coder->block = ovl_try_allocate(memory, OVL_MOST_BLOCK_BYTES);
    if (!coder->block) {
        ovl_run_out_of_memory(coder);
        return;
    }
    ovl_write_header(coder->block, kind, &coder->chain);
    hand_over(coder, coder->block, OVL_HEADER_BYTES);
    begin_block(coder);
}

// Exchanges the block for a spare one.
static void hold_block(ovl_coder *coder, size_t size)
{
    if (coder->held == coder->waiting.count) {
        unsigned char *spare = OVL_TRY_RESERVE(coder->memory, coder->waiting, coder->held + 1)
                                   ? ovl_try_allocate(coder->memory, OVL_MOST_BLOCK_BYTES)
                                   : NULL;
        if (!spare) {
            ovl_run_out_of_memory(coder);
            return;
        }
        coder->waiting.items[coder->waiting.count++].bytes = spare;
    }
    ovl_sealed_block *place = &coder->waiting.items[coder->held++], full = {coder->block, size};
    coder->block = place->bytes;
    *place = full;
}

void ovl_write_block(ovl_coder *coder, ovl_block_end end)
{
    if (coder->drafts)
        ovl_set_fault(&coder->fault, OVL_ERROR_LIMIT, "the draft is full");
    if (!ovl_is_sound(coder))
        return;
    ovl_block_head head = {OVL_MOST_PAYLOAD - ovl_bytes_left(coder), end};
    size_t size = ovl_seal_block(coder->block, head, &coder->chain);
    if (coder->holds && coder->held < MOST_WAITING_BLOCKS) {
        hold_block(coder, size);
    } else {
        for (size_t i = 0; i < coder->held; i++)
            hand_over(coder, coder->waiting.items[i].bytes, coder->waiting.items[i].size);
        coder->held = 0;
        hand_over(coder, coder->block, size);
    }
    begin_block(coder);
}

void ovl_free_coder(ovl_coder *coder)
{
    for (size_t i = 0; i < coder->geometries.count; i++)
        ovl_release_geometry(coder->geometries.items[i]);
    ovl_array_free(coder->memory, &coder->geometries.raw);
    ovl_array_free(coder->memory, &coder->geometry_numbers.entries.raw);
    ovl_array_free(coder->memory, &coder->spare_numbers.raw);
    ovl_free_motion(&coder->motion, coder->memory);
    ovl_forget_lists(coder);
    ovl_array_free(coder->memory, &coder->room.raw);
    ovl_array_free(coder->memory, &coder->outgrown.raw);
    ovl_array_free(coder->memory, &coder->replaced.raw);
    for (size_t i = 0; i < coder->waiting.count; i++)
        ovl_release(coder->memory, coder->waiting.items[i].bytes, OVL_MOST_BLOCK_BYTES);
    ovl_array_free(coder->memory, &coder->waiting.raw);
    ovl_release(coder->memory, coder->block, OVL_MOST_BLOCK_BYTES);
}

static bool stop(ovl_coder *coder, ovl_status status, const char *cause)
{
    coder->at = coder->end;
    coder->later_payload = 0;
    return ovl_set_fault(&coder->fault, status, cause);
}

bool ovl_reject(ovl_coder *coder, const char *cause)
{
    return stop(coder, OVL_ERROR_DAMAGED, cause);
}

bool ovl_run_out_of_memory(ovl_coder *coder)
{
    return stop(coder, OVL_ERROR_OUT_OF_MEMORY, "memory ran out");
}

bool ovl_may_allocate(ovl_coder *coder, uint64_t bytes)
{
    return !coder->reading || bytes <= coder->memory_limit ||
           stop(coder, OVL_ERROR_LIMIT,
                "it asks for more memory than the load limit (ovl_set_load_limit; by default 256 MiB and 64 "
                "times its size)");
}

bool ovl_claim_memory(ovl_coder *coder, uint64_t bytes)
{
    return ovl_may_allocate(coder, coder->memory_claimed += bytes);
}

static void enter_next_block(ovl_coder *coder)
{
    ovl_block_head head = {0};
    unsigned char *block = coder->end + OVL_BLOCK_TAIL_BYTES;
    if (coder->later_payload == 0 ||
        !ovl_check_block_head(block, OVL_BLOCK_HEAD_BYTES, &head, &coder->fault)) {
        ovl_reject(coder, "a record is unfinished");
        return;
    }
    coder->at = block + OVL_BLOCK_HEAD_BYTES;
    coder->end = coder->at + head.size;
    coder->later_payload -= head.size;
}

void ovl_code_across_blocks(ovl_coder *coder, void *bytes, size_t size)
{
    unsigned char *rest = bytes;
    while (size > 0 && ovl_is_sound(coder)) {
        size_t piece = ovl_smaller(size, (size_t)(coder->end - coder->at));
        ovl_code_bytes(coder, rest, piece);
        rest += piece;
        size -= piece;
        if (size > 0 && coder->reading)
            enter_next_block(coder);
        else if (size > 0)
            ovl_write_block(coder, OVL_ENDS_NOTHING);
    }
    if (coder->reading)
        memset(rest, 0, size);
}

static uint64_t read_integer(ovl_coder *coder)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 7 * MOST_INTEGER_BYTES; shift += 7) {
        uint8_t byte = 0;
        ovl_code_byte(coder, &byte);
        if (shift == 63 && byte > 1)
            break;
        value |= (uint64_t)(byte & ~OVL_MORE_BYTES_FOLLOW) << shift;
        if (byte < OVL_MORE_BYTES_FOLLOW)
            return value;
    }
    ovl_reject(coder, "an integer is too large");
    return 0;
}

static void write_integer(ovl_coder *coder, uint64_t value)
{
    for (; value >= OVL_MORE_BYTES_FOLLOW; value >>= 7)
        ovl_code_byte(coder, &(uint8_t){(uint8_t)(value | OVL_MORE_BYTES_FOLLOW)});
    ovl_code_byte(coder, &(uint8_t){(uint8_t)value});
}

void ovl_code_any_u64(ovl_coder *coder, uint64_t *value)
{
    if (coder->reading)
        *value = read_integer(coder);
    else
        write_integer(coder, *value);
}

void ovl_code_u32(ovl_coder *coder, uint32_t *value)
{
    uint64_t wide = *value;
    ovl_code_u64(coder, &wide);
    *value = wide <= UINT32_MAX || ovl_reject(coder, "an integer is too large") ? (uint32_t)wide : 0;
}

// The sign goes in the lowest bit, so that small negative numbers are short too.
void ovl_code_i64(ovl_coder *coder, int64_t *value)
{
    uint64_t folded = *value < 0 ? ~((uint64_t)*value << 1) : (uint64_t)*value << 1;
    ovl_code_u64(coder, &folded);
    *value = folded & 1 ? -(int64_t)(folded >> 1) - 1 : (int64_t)(folded >> 1);
}

void ovl_code_count(ovl_coder *coder, size_t *count, size_t least_bytes)
{
    uint64_t wide = *count;
    ovl_code_u64(coder, &wide);
    if (coder->reading && wide > ovl_bytes_left(coder) / least_bytes) {
        ovl_reject(coder, "a count is more than the bytes that follow could hold");
        wide = 0;
    }
    *count = (size_t)wide;
}

static bool make_room(ovl_coder *coder, size_t size)
{
    if (size <= coder->room.capacity - coder->room.count)
        return true;
    size_t needed = coder->room.capacity + size;
    if (!OVL_TRY_RESERVE(coder->memory, coder->outgrown, coder->outgrown.count + 1))
        return false;
    coder->outgrown.items[coder->outgrown.count++] = coder->room.raw;
    coder->room.raw = (ovl_array){0};
    return OVL_TRY_RESERVE(coder->memory, coder->room, needed);
}

void *ovl_list_room(ovl_coder *coder, size_t count, size_t item_size)
{
    const size_t alignment = _Alignof(max_align_t);
    if (count == 0 || !ovl_may_allocate(coder, coder->room.count + (uint64_t)count * item_size))
        return NULL;
    size_t size = (count * item_size + alignment - 1) / alignment * alignment;
    if (count > SIZE_MAX / 4 / item_size || !make_room(coder, size)) {
        ovl_run_out_of_memory(coder);
        return NULL;
    }
    coder->room.count += size;
    return coder->room.items + coder->room.count - size;
}

void ovl_forget_lists(ovl_coder *coder)
{
    while (coder->outgrown.count > 0)
        ovl_array_free(coder->memory, &coder->outgrown.items[--coder->outgrown.count]);
    while (coder->replaced.count > 0)
        ovl_release_geometry(coder->replaced.items[--coder->replaced.count]);
    coder->room.count = 0;
}

const void *ovl_code_list(ovl_coder *coder, const void *items, size_t *count, size_t item_size,
                          ovl_item_coder *code_item)
{
    ovl_code_count(coder, count, 1);
    if (coder->reading) {
        unsigned char *room = ovl_list_room(coder, *count, item_size);
        for (size_t i = 0; i < *count && ovl_is_sound(coder); i++)
            code_item(coder, memset(room + i * item_size, 0, item_size));
        *count = ovl_is_sound(coder) ? *count : 0;
        return room;
    }
    OVL_ASSERT(item_size <= LARGEST_ITEM);
    _Alignas(max_align_t) unsigned char copy[LARGEST_ITEM]; // the caller's items may be in read-only memory
    for (size_t i = 0; i < *count; i++)
        code_item(coder, memcpy(copy, (const unsigned char *)items + i * item_size, item_size));
    return items;
}

static void reverse_words(unsigned char *bytes, size_t size, size_t width)
{
    for (unsigned char *word = bytes; word < bytes + size; word += width)
        for (size_t low = 0, high = width - 1; low < high; low++, high--) {
            unsigned char held = word[low];
            word[low] = word[high];
            word[high] = held;
        }
}

static const void *read_words(ovl_coder *coder, size_t size, size_t width)
{
    if (ovl_is_little_endian() && size <= (size_t)(coder->end - coder->at)) {
        coder->at += size;
        return coder->at - size;
    }
    unsigned char *words = size <= ovl_bytes_left(coder) ? ovl_list_room(coder, size, 1) : NULL;
    if (!words && size > 0)
        ovl_reject(coder, "a record is unfinished");
    if (!words)
        return NULL;
    ovl_code_bytes(coder, words, size);
    if (!ovl_is_little_endian())
        reverse_words(words, size, width);
    return words;
}

const void *ovl_code_words(ovl_coder *coder, const void *words, size_t count, size_t width)
{
    if (coder->reading)
        return read_words(coder, count * width, width);
    if (ovl_is_little_endian() && count > 0) {
        ovl_code_bytes(coder, (void *)words, count * width);
        return words;
    }
    for (size_t i = 0; i < count; i++) {
        unsigned char word[sizeof(double)];
        memcpy(word, (const char *)words + i * width, width);
        reverse_words(word, width, width);
        ovl_code_bytes(coder, word, width);
    }
    return words;
}
