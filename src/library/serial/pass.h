// One pass over a world's logical state, field by field, to save it, to load it or to hash it.
//
// Each function here is given a field's value. Saving codes it, hashing mixes it in, and loading replaces
// it. Whoever includes this defines OVL_HASHES as true or false, so that the hash, which hosts take in
// every frame, is compiled without the rest.
#pragma once

#include "base/mix.h"
#include "mesh/geometry.h"
#include "scene/transforms.h"
#include "serial/shapes.h"
#include "serial/values.h"

typedef struct ovl_pass {
    ovl_scene *scene; // written only when loading
    ovl_coder *coder; // null when hashing
    uint64_t
        lanes[3]; // of the hash. Words go to each by turns, so that the processor can mix several at once
} ovl_pass;

OVL_SPECIALISED bool ovl_is_loading(const ovl_pass *self)
{
    return !OVL_HASHES && self->coder->reading;
}

OVL_SPECIALISED bool ovl_goes_on(ovl_pass *self)
{
    if (ovl_is_loading(self) && ovl_failed(self->scene->memory))
        return ovl_run_out_of_memory(self->coder);
    return OVL_HASHES || ovl_is_sound(self->coder);
}

// Whether what has just been passed is to be checked and stored.
OVL_SPECIALISED bool ovl_loads(ovl_pass *self)
{
    return ovl_is_loading(self) && ovl_goes_on(self);
}

// The same, but only if `condition` holds. Otherwise it refuses the save.
#define OVL_LOADS_IF(self, condition, cause) \
    (ovl_loads(self) && ((condition) || ovl_reject((self)->coder, cause)))

// Returns whether the pass hashes, and so has dealt with the word.
OVL_SPECIALISED bool ovl_hash_word(ovl_pass *self, uint64_t word)
{
    if (!OVL_HASHES)
        return false;
    uint64_t lane = self->lanes[0];
    ovl_mix(&lane, word);
    self->lanes[0] = self->lanes[1];
    self->lanes[1] = self->lanes[2];
    self->lanes[2] = lane;
    return true;
}

// Zero has two spellings, and NaN has many that differ between processors.
OVL_SPECIALISED bool ovl_hash_number(ovl_pass *self, double number)
{
    return ovl_hash_word(self, islessgreater(number, 0) ? ovl_bits_of(number) : isnan(number) ? 1U : 0U);
}

OVL_SPECIALISED bool ovl_hash_vector(ovl_pass *self, ovl_vec3 v)
{
    return ovl_hash_number(self, v.x) && ovl_hash_number(self, v.y) && ovl_hash_number(self, v.z);
}

OVL_SPECIALISED void ovl_pass_u32(ovl_pass *self, uint32_t *value)
{
    if (!ovl_hash_word(self, *value))
        ovl_code_u32(self->coder, value);
}

OVL_SPECIALISED void ovl_pass_i64(ovl_pass *self, int64_t *value)
{
    if (!ovl_hash_word(self, (uint64_t)*value))
        ovl_code_i64(self->coder, value);
}

OVL_SPECIALISED void ovl_pass_choice(ovl_pass *self, unsigned *value, unsigned limit)
{
    if (!ovl_hash_word(self, *value))
        *value = ovl_code_choice(self->coder, *value, limit);
}

OVL_SPECIALISED void ovl_pass_count(ovl_pass *self, size_t *count, size_t least_bytes)
{
    if (!ovl_hash_word(self, *count))
        ovl_code_count(self->coder, count, least_bytes);
}

// A count of things that take a byte or more each in a file, and `memory` bytes in a world.
OVL_SPECIALISED void ovl_pass_count_of(ovl_pass *self, size_t *count, size_t memory)
{
    ovl_pass_count(self, count, 1);
    if (ovl_is_loading(self) && !ovl_claim_memory(self->coder, (uint64_t)*count * memory))
        *count = 0;
}

OVL_SPECIALISED void ovl_pass_number(ovl_pass *self, double *number)
{
    if (!ovl_hash_number(self, *number))
        ovl_code_numbers(self->coder, number, 1);
}

OVL_SPECIALISED void ovl_pass_vector(ovl_pass *self, ovl_vec3 *vector)
{
    if (!ovl_hash_vector(self, *vector))
        ovl_code_vector(self->coder, vector);
}

OVL_SPECIALISED void ovl_pass_socket(ovl_pass *self, int32_t *socket)
{
    if (!ovl_hash_word(self, (uint32_t)*socket))
        ovl_code_socket(self->coder, socket);
}

// Takes a pointer to each bool.
#define OVL_PASS_FLAGS(self, ...) \
    ovl_pass_flags(self, (bool *[]){__VA_ARGS__}, sizeof((bool *[]){__VA_ARGS__}) / sizeof(bool *))

OVL_SPECIALISED void ovl_pass_flags(ovl_pass *self, bool *const *flags, size_t count)
{
    if (!ovl_hash_word(self, ovl_pack_flags(flags, count)))
        ovl_code_flags(self->coder, flags, count);
}

// Of a component or an actor, which are coded alike.
OVL_SPECIALISED void ovl_pass_handle(ovl_pass *self, void *handle)
{
    ovl_component either;
    memcpy(&either, handle, sizeof either);
    if (!ovl_hash_word(self, (uint64_t)either.generation << 32 | either.index))
        ovl_code_component(self->coder, &either);
    memcpy(handle, &either, sizeof either);
}

// A handle with its user data and name, which the hash leaves out.
OVL_SPECIALISED void ovl_pass_side(ovl_pass *self, ovl_side *side, bool is_actor, bool in_event)
{
    ovl_pass_handle(self, &side->component);
    if (!OVL_HASHES)
        side->user_data = ovl_code_identity(
            self->coder, (ovl_identity_info){*side, NULL, self->coder->saves_begun, is_actor, in_event});
}

OVL_SPECIALISED void ovl_pass_transform(ovl_pass *self, ovl_transform *transform, unsigned parts)
{
    if (!OVL_HASHES) {
        ovl_code_transform(self->coder, transform, parts);
        return;
    }
    ovl_quat q = transform->rotation;
    if (parts & OVL_POSITION)
        ovl_hash_vector(self, transform->position);
    if (parts & OVL_ROTATION && !ovl_is_no_rotation(q) && ovl_hash_number(self, q.w))
        ovl_hash_vector(self, (ovl_vec3){q.x, q.y, q.z});
    if (parts & OVL_SCALE && !ovl_is_unit_scale(transform->scale))
        ovl_hash_vector(self, transform->scale);
}

OVL_SPECIALISED void ovl_pass_shape(ovl_pass *self, ovl_shape *shape, const ovl_geometry **geometry)
{
    if (ovl_hash_word(self, *geometry ? (*geometry)->info.hash : shape->kind))
        ovl_hash_vector(self, shape->size);
    else
        ovl_code_shape(self->coder, shape, geometry);
}

OVL_SPECIALISED void ovl_pass_filter(ovl_pass *self, ovl_packed_filter *filter)
{
    if (ovl_hash_word(self, (uint64_t)filter->meets << 32 | filter->blocks)) {
        ovl_hash_word(self, filter->channel << 2 | (unsigned)filter->collision << 1 | filter->events);
        return;
    }
    ovl_filter unpacked = ovl_is_loading(self) ? (ovl_filter){0} : ovl_unpack_filter(*filter);
    ovl_code_filter(self->coder, &unpacked);
    if (ovl_is_loading(self))
        *filter = ovl_pack_filter(&unpacked);
}

OVL_SPECIALISED void ovl_pass_contact(ovl_pass *self, ovl_contact *contact)
{
    if (!(ovl_hash_word(self, contact->penetrating) && ovl_hash_number(self, contact->time) &&
          ovl_hash_vector(self, contact->location) && ovl_hash_vector(self, contact->normal) &&
          ovl_hash_vector(self, contact->point) && ovl_hash_word(self, contact->triangle)))
        ovl_code_contact(self->coder, contact);
}

typedef void ovl_item_pass(ovl_pass *self, void *item);

// Passes a count and the items. Returns them, which when loading is in the coder's room for lists.
OVL_SPECIALISED const void *ovl_pass_list(ovl_pass *self, const void *items, size_t *count, size_t item_size,
                                          ovl_item_pass *pass_item)
{
    _Alignas(max_align_t) unsigned char copy[sizeof(ovl_hit)];
    OVL_ASSERT(item_size <= sizeof copy);
    ovl_pass_count_of(self, count, item_size);
    bool loading = ovl_is_loading(self);
    unsigned char *room = loading ? ovl_list_room(self->coder, *count, item_size) : NULL;
    for (size_t i = 0; i < *count && ovl_goes_on(self); i++)
        pass_item(self, loading ? memset(room + i * item_size, 0, item_size)
                                : memcpy(copy, (const unsigned char *)items + i * item_size, item_size));
    return loading ? room : items;
}
