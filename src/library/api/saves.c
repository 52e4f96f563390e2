// The calls of saves.h. A save is a state in blocks of its own.
#include "api/world.h"
#include "scene/copy.h"
#include "serial/state.h"

ovl_status ovl_write_world(ovl_world *world, ovl_write_function *write, void *context)
{
    OVL_USE_DEFAULT_MODE();
    OVL_TRY(ovl_enter_from_outside(world));
    if (!write)
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT, "the write function is null");
    ovl_memory memory; // its own, so that running out does not fail the world
    ovl_memory_init(&memory, &world->memory.hook);
    ovl_coder coder;
    ovl_start_writing(&coder, &memory, OVL_FILE_SAVE, write, context);
    ovl_write_state(&coder, &world->scene, &world->tracker.delivery.pending);
    ovl_write_block(&coder, OVL_ENDS_FILE);
    ovl_free_coder(&coder);
    return ovl_is_sound(&coder)
               ? OVL_OK
               : OVL_REFUSE(&world->why, coder.fault.status, "cannot write the save: %s", coder.fault.cause);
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
    OVL_TRY(ovl_check_list(ovl_why(world), bytes, capacity, "the buffer"));
    OVL_TRY(ovl_check_list(ovl_why(world), size, 1, "the place for the size"));
    buffer written = {bytes, capacity, 0};
    OVL_TRY(ovl_write_world(world, write_to_buffer, &written));
    *size = written.size;
    if (!bytes || written.size <= capacity)
        return OVL_OK;
    return OVL_REFUSE(&world->why, OVL_ERROR_WRITE_FAILED, "the save takes %zu bytes, but the buffer has %zu",
                      written.size, capacity);
}

// Exchanges all the logical state of a world with these. The old broadphase is kept until a new one has been
// built, so if memory runs out, the result is false and nothing has been exchanged.
static bool exchange_state(ovl_world *world, ovl_scene *scene, ovl_event_log *pending)
{
    ovl_tracker *tracker = &world->tracker;
    ovl_scene old = world->scene;
    world->scene = (ovl_scene){.memory = &world->memory};
    ovl_broadphase *fresh = ovl_create_broadphase(&world->scene, &world->workers, ovl_get_stats(world).simd);
    world->scene = *scene;
    world->scene.counter = old.counter;
    if (fresh)
        ovl_broadphase_reset(fresh);
    if (ovl_failed(&world->memory)) {
        ovl_destroy_broadphase(fresh);
        world->scene = old;
        return false;
    }
    ovl_destroy_broadphase(tracker->broadphase);
    tracker->broadphase = fresh;
    *scene = old;
    ovl_array_swap(&tracker->delivery.pending.events.raw, &pending->events.raw);
    ovl_array_swap(&tracker->delivery.pending.contacts.raw, &pending->contacts.raw);
    tracker->delivery.pending.unheard = pending->unheard;
    tracker->delivery.pending.allowance = pending->allowance;
    world->born = ovl_seconds(); // no snapshot has anything in common with it now
    ovl_start_afresh(world);
    return true;
}

ovl_status ovl_load_state(ovl_world *world, ovl_coder *coder)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    if (ovl_in_callback(world))
        return ovl_refuse_plainly(&world->why, OVL_ERROR_IN_CALLBACK);
    // The new state takes the world's memory, but running out must not fail the world.
    bool had_failed = atomic_exchange(&world->memory.failed, false);
    ovl_scene scene = {.memory = &world->memory};
    ovl_event_log pending = {0};
    if (ovl_read_state(coder, &scene, &pending) && !exchange_state(world, &scene, &pending))
        ovl_run_out_of_memory(coder);
    ovl_free_scene(&scene);
    ovl_free_log(&world->memory, &pending);
    if (!ovl_is_sound(coder)) {
        world->memory.failed = had_failed;
        return coder->fault.status;
    }
    OVL_RECORD(world, load, ); // a recording holds the state that results
    return ovl_leave(world);
}

// Checks every block, and points the coder at the first one's payload.
static bool open_save(ovl_coder *coder, const unsigned char *bytes, size_t size)
{
    uint64_t chain;
    if (!ovl_check_header(bytes, size, OVL_FILE_SAVE, &coder->version, &chain, &coder->fault))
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

ovl_status ovl_set_load_limit(ovl_world *world, uint64_t bytes)
{
    if (!world)
        return OVL_ERROR_INVALID_ARGUMENT;
    world->load_limit = bytes;
    return OVL_OK;
}

ovl_status ovl_load_world(ovl_world *world, const void *bytes, size_t size)
{
    if (!world)
        return OVL_ERROR_INVALID_ARGUMENT;
    OVL_TRY(ovl_check_list(&world->why, bytes, size, "the save"));
    ovl_memory memory;
    ovl_memory_init(&memory, &world->memory.hook);
    ovl_coder coder = {.reading = true,
                       .memory = &memory,
                       .holds_one_state = true,
                       .memory_limit = ovl_load_limit(world->load_limit, size)};
    ovl_status status = open_save(&coder, bytes, size) ? ovl_load_state(world, &coder) : coder.fault.status;
    ovl_free_coder(&coder);
    return ovl_is_sound(&coder)
               ? status
               : OVL_REFUSE(&world->why, status, "cannot load the save: %s", coder.fault.cause);
}
