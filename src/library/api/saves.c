// Save files: a state in blocks of its own.
#include "api/arguments.h"
#include "serial/call.h"
#include "serial/saved.h"

ovl_status ovl_write_world(ovl_world *world, ovl_write_function *write, void *context)
{
    OVL_TRY(ovl_enter_from_outside(world));
    if (!write)
        return ovl_refuse(world, OVL_ERROR_INVALID_ARGUMENT, "the write function is null");
    ovl_memory memory; // its own, so that running out does not fail the world
    ovl_memory_init(&memory, &world->memory.hook);
    ovl_coder coder;
    ovl_start_writing(&coder, &memory, OVL_FILE_SAVE, write, context);
    ovl_write_state(&coder, world);
    ovl_write_block(&coder, OVL_ENDS_FILE);
    ovl_free_coder(&coder);
    return ovl_is_sound(&coder)
               ? OVL_OK
               : ovl_refuse(world, coder.fault.status, "cannot write the save: %s", coder.fault.cause);
}

typedef struct buffer {
    unsigned char *bytes;
    size_t capacity, size;
} buffer;

// What does not fit is still counted.
static bool write_to_buffer(void *context, const void *bytes, size_t size)
{
    buffer *self = context;
    if (self->size + size <= self->capacity)
        memcpy(self->bytes + self->size, bytes, size);
    self->size += size;
    return true;
}

ovl_status ovl_write_world_to_buffer(ovl_world *world, void *bytes, size_t capacity, size_t *size)
{
    OVL_TRY(ovl_check_list(world, bytes, capacity, "the buffer"));
    OVL_TRY(ovl_check_list(world, size, 1, "the place for the size"));
    buffer written = {bytes, capacity, 0};
    OVL_TRY(ovl_write_world(world, write_to_buffer, &written));
    *size = written.size;
    if (!bytes || written.size <= capacity)
        return OVL_OK;
    return ovl_refuse(world, OVL_ERROR_WRITE_FAILED, "the save takes %zu bytes, but the buffer has %zu",
                      written.size, capacity);
}

// Checks every block, and points the coder at the first one's payload.
static bool open_save(ovl_coder *coder, const unsigned char *bytes, size_t size)
{
    uint64_t chain;
    if (!ovl_check_header(bytes, size, OVL_FILE_SAVE, &chain, &coder->fault))
        return false;
    size_t at = OVL_HEADER_BYTES;
    for (ovl_block_head head = {0, OVL_ENDS_NOTHING}; head.end != OVL_ENDS_FILE;
         at += ovl_block_bytes(head)) {
        if (!ovl_check_block_head(bytes + at, size - at, &head, &coder->fault) ||
            !ovl_check_block(bytes + at, size - at, head, &chain, &coder->fault))
            return false;
        if (coder->at) {
            coder->later_payload += head.size;
        } else {
            coder->at = (unsigned char *)bytes + at + OVL_BLOCK_HEAD_BYTES;
            coder->end = coder->at + head.size;
        }
    }
    return at == size || ovl_reject(coder, "other bytes follow its end");
}

ovl_status ovl_load_world(ovl_world *world, const void *bytes, size_t size)
{
    if (!world)
        return OVL_ERROR_INVALID_ARGUMENT;
    OVL_TRY(ovl_check_list(world, bytes, size, "the save"));
    ovl_memory memory;
    ovl_memory_init(&memory, &world->memory.hook);
    ovl_coder coder = {.reading = true, .memory = &memory, .holds_one_state = true};
    ovl_status status = open_save(&coder, bytes, size)
                            ? ovl_make_call(world, &(ovl_call){OVL_CALL_LOAD, .save = &coder})
                            : coder.fault.status;
    ovl_free_coder(&coder);
    return ovl_is_sound(&coder) ? status
                                : ovl_refuse(world, status, "cannot load the save: %s", coder.fault.cause);
}
