// The coding of the values that saves and calls are made of. Numbers keep every bit.
#pragma once

#include "base/refusal.h"
#include "serial/coder.h"

void ovl_code_component(ovl_coder *coder, ovl_component *component);
void ovl_code_actor(ovl_coder *coder, ovl_actor *actor);
void ovl_code_socket(ovl_coder *coder, int32_t *socket);

// Codes the user data and name of the thing that `info` describes, but not its handle. Returns the user data.
uint64_t ovl_code_identity(ovl_coder *coder, ovl_identity_info info);

// Up to 10 numbers, as floats if that loses nothing.
void ovl_code_numbers(ovl_coder *coder, double *numbers, size_t count);
void ovl_code_vector(ovl_coder *coder, ovl_vec3 *vector);

// A reader gives the other parts the identity's values.
void ovl_code_transform(ovl_coder *coder, ovl_transform *transform, unsigned parts);

void ovl_code_filter(ovl_coder *coder, ovl_filter *filter);
void ovl_code_contact(ovl_coder *coder, ovl_contact *contact);

// Lists. A hit's user data is left out.
void ovl_code_components(ovl_coder *coder, const ovl_component **components, size_t *count);
void ovl_code_actors(ovl_coder *coder, const ovl_actor **actors, size_t *count);
void ovl_code_hits(ovl_coder *coder, const ovl_hit **hits, size_t *count);
void ovl_code_bones(ovl_coder *coder, const ovl_transform **bones, uint32_t *count, unsigned parts);

// Any bits but a NaN's stand as they are. Every NaN becomes the one quiet one.
double ovl_number_from_bits(uint64_t bits);

// A caller's def may be null, or shorter than ours. `whole` holds the defaults.
OVL_SPECIALISED void ovl_fill_out(void *whole, const void *given, size_t size)
{
    if (given && *(const uint32_t *)given == size)
        memcpy(whole, given, size);
    else if (given)
        ovl_read_def(NULL, whole, given);
}

// A copy that a reader's record can point to. Null for a writer, and if memory ran out.
static inline void *ovl_keep(ovl_coder *coder, const void *value, size_t size)
{
    void *room = coder->reading ? ovl_list_room(coder, 1, size) : NULL;
    return room ? memcpy(room, value, size) : NULL;
}
