#include "serial/values.h"

#include "serial/bytes.h"

enum {
    MOST_NUMBERS = 10,
    RESPONSE_BITS = 2
};

#define SIGN_BIT (UINT64_C(1) << 63)
#define INFINITY_BITS UINT64_C(0x7FF0000000000000)
#define QUIET_NAN_BITS UINT64_C(0x7FF8000000000000)
#define FLOAT_INFINITY_BITS UINT32_C(0x7F800000)

// Most slots are in their first generation, which then costs one bit.
static void code_handle(ovl_coder *coder, uint32_t *index, uint32_t *generation)
{
    uint64_t word = (uint64_t)*index << 1 | (*generation != 1);
    ovl_code_u64(coder, &word);
    if (word >> 1 > UINT32_MAX)
        ovl_reject(coder, "a handle is out of range");
    *index = (uint32_t)(word >> 1);
    if (word & 1)
        ovl_code_u32(coder, generation);
    else
        *generation = 1;
}

void ovl_code_component(ovl_coder *coder, ovl_component *component)
{
    code_handle(coder, &component->index, &component->generation);
}

void ovl_code_actor(ovl_coder *coder, ovl_actor *actor)
{
    code_handle(coder, &actor->index, &actor->generation);
}

void ovl_code_socket(ovl_coder *coder, int32_t *socket)
{
    *socket = (int32_t)ovl_code_choice(coder, (unsigned)(*socket + 1), OVL_MAX_BONES + 1) - 1;
}

// An event's side is not named: it may have been destroyed, and its user data may point to freed memory.
uint64_t ovl_code_identity(ovl_coder *coder, ovl_identity_info info)
{
    if (coder->name && !info.in_event)
        info.name = coder->name(coder->context, info.side.user_data, info.is_actor);
    size_t size = info.name ? strlen(info.name) + 1 : 0;
    ovl_code_u64(coder, &info.side.user_data);
    ovl_code_count(coder, &size, 1);
    if (size > 0)
        info.name = ovl_code_words(coder, info.name, size, 1);
    if (info.name && info.name[size - 1] != '\0')
        ovl_reject(coder, "a name has no end");
    return coder->identify && ovl_is_sound(coder) ? coder->identify(coder->context, &info)
                                                  : info.side.user_data;
}

// Numbers are judged by their bits, because arithmetic on a signalling NaN would raise FE_INVALID, and a
// host's flush-to-zero mode would alter the smallest floats.
static uint64_t bits_of(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static bool fits_float(double number)
{
    const uint64_t lost_bits = (UINT64_C(1) << 29) - 1, least = bits_of(0x1p-126), most = bits_of(0x1p127);
    uint64_t size = bits_of(number) & ~SIGN_BIT;
    return size == 0 || (!(size & lost_bits) && size >= least && size <= most);
}

static bool fit_floats(const double *numbers, size_t count)
{
    bool fit = true;
    for (size_t i = 0; i < count; i++)
        fit &= fits_float(numbers[i]);
    return fit;
}

// NaN's bits differ between processors, so it has one spelling here.
static uint64_t settle_nan(uint64_t bits)
{
    return (bits & ~SIGN_BIT) > INFINITY_BITS ? QUIET_NAN_BITS : bits;
}

double ovl_number_from_bits(uint64_t bits)
{
    double number;
    memcpy(&number, &(uint64_t){settle_nan(bits)}, sizeof number);
    return number;
}

static void write_number(unsigned char *at, double number, bool as_float)
{
    if (as_float) {
        uint32_t bits;
        memcpy(&bits, &(float){(float)number}, sizeof bits);
        ovl_put_32(at, bits);
    } else {
        ovl_put_64(at, settle_nan(bits_of(number)));
    }
}

static double read_number(ovl_coder *coder, const unsigned char *at, bool as_float)
{
    if (!as_float)
        return ovl_number_from_bits(ovl_get_64(at));
    float narrow = 0;
    if ((ovl_get_32(at) & FLOAT_INFINITY_BITS) == FLOAT_INFINITY_BITS)
        ovl_reject(coder, "a float is not finite");
    else
        memcpy(&narrow, &(uint32_t){ovl_get_32(at)}, sizeof narrow);
    return narrow;
}

OVL_SPECIALISED void code_numbers_in(ovl_coder *coder, double *numbers, size_t count, bool as_floats)
{
    OVL_ASSERT(count <= MOST_NUMBERS);
    unsigned char bytes[MOST_NUMBERS * sizeof(double)];
    size_t width = as_floats ? sizeof(float) : sizeof(double);
    for (size_t i = 0; !coder->reading && i < count; i++)
        write_number(bytes + i * width, numbers[i], as_floats);
    ovl_code_bytes(coder, bytes, count * width);
    for (size_t i = 0; coder->reading && i < count; i++)
        numbers[i] = read_number(coder, bytes + i * width, as_floats);
}

// Most are vectors, and a copy of a known size needs no call.
static void code_numbers_as(ovl_coder *coder, double *numbers, size_t count, bool as_floats)
{
    if (count != 3)
        code_numbers_in(coder, numbers, count, as_floats);
    else if (as_floats)
        code_numbers_in(coder, numbers, 3, true);
    else
        code_numbers_in(coder, numbers, 3, false);
}

void ovl_code_numbers(ovl_coder *coder, double *numbers, size_t count)
{
    bool as_floats = fit_floats(numbers, count);
    OVL_CODE_FLAGS(coder, &as_floats);
    code_numbers_as(coder, numbers, count, as_floats);
}

_Static_assert(sizeof(ovl_transform) == MOST_NUMBERS * sizeof(double), "a transform is read as an array");

// Only the parts that differ from the identity's are stored.
void ovl_code_transform(ovl_coder *coder, ovl_transform *transform, unsigned parts)
{
    static const double identity[MOST_NUMBERS] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
    static const uint8_t starts[] = {0, 3, 7, 10}; // of position, rotation and scale
    double numbers[MOST_NUMBERS];
    memcpy(numbers, transform, sizeof numbers);
    bool stored[3] = {false, false, false}, as_floats = true;
    for (unsigned part = 0; part < 3 && !coder->reading; part++)
        for (size_t i = starts[part]; parts >> part & 1 && i < starts[part + 1]; i++) {
            stored[part] |= bits_of(numbers[i]) != bits_of(identity[i]);
            as_floats &= fits_float(numbers[i]);
        }
    OVL_CODE_FLAGS(coder, &stored[0], &stored[1], &stored[2], &as_floats);
    for (unsigned part = 0; part < 3; part++)
        if (stored[part])
            code_numbers_as(coder, numbers + starts[part], (size_t)(starts[part + 1] - starts[part]),
                            as_floats);
    if (!coder->reading)
        return;
    for (unsigned part = 0; part < 3; part++)
        for (size_t i = starts[part]; !(stored[part] && parts >> part & 1) && i < starts[part + 1]; i++)
            numbers[i] = identity[i];
    memcpy(transform, numbers, sizeof numbers);
}

void ovl_code_vector(ovl_coder *coder, ovl_vec3 *vector)
{
    double numbers[] = {vector->x, vector->y, vector->z};
    ovl_code_numbers(coder, numbers, 3);
    *vector = ovl_vec(numbers[0], numbers[1], numbers[2]);
}

// Nearly every filter gives most channels one response, so the others are stored as differences from the
// last channel's, and the integer is short.
void ovl_code_filter(ovl_coder *coder, ovl_filter *filter)
{
    const uint64_t each_channel = UINT64_MAX / 3;
    filter->channel = (uint8_t)ovl_code_choice(coder, filter->channel, OVL_CHANNEL_COUNT);
    OVL_CODE_FLAGS(coder, &filter->collision, &filter->events);
    uint64_t usual = ovl_code_choice(coder, filter->responses[OVL_CHANNEL_COUNT - 1], OVL_BLOCK + 1);
    uint64_t responses = 0;
    for (unsigned channel = 0; !coder->reading && channel < OVL_CHANNEL_COUNT; channel++)
        responses |= (uint64_t)filter->responses[channel] << RESPONSE_BITS * channel;
    uint64_t differences = responses ^ usual * each_channel;
    ovl_code_u64(coder, &differences);
    responses = differences ^ usual * each_channel;
    if (responses & responses >> 1 & each_channel)
        ovl_reject(coder, "a response is unknown");
    for (unsigned channel = 0; coder->reading && channel < OVL_CHANNEL_COUNT; channel++)
        filter->responses[channel] = responses >> RESPONSE_BITS * channel & 3;
}

void ovl_code_contact(ovl_coder *coder, ovl_contact *contact)
{
    OVL_CODE_FLAGS(coder, &contact->penetrating);
    ovl_code_numbers(coder, &contact->time, 1);
    ovl_code_vector(coder, &contact->location);
    ovl_code_vector(coder, &contact->normal);
    ovl_code_vector(coder, &contact->point);

    uint32_t triangle_or_zero = contact->triangle + 1;
    if (coder->version >= 2)
        ovl_code_u32(coder, &triangle_or_zero);
    if (coder->reading)
        contact->triangle = coder->version >= 2 ? triangle_or_zero - 1 : OVL_NO_TRIANGLE;
}

static void code_component_item(ovl_coder *coder, void *component)
{
    ovl_code_component(coder, component);
}

void ovl_code_components(ovl_coder *coder, const ovl_component **components, size_t *count)
{
    *components = ovl_code_list(coder, *components, count, sizeof **components, code_component_item);
}

static void code_actor_item(ovl_coder *coder, void *actor)
{
    ovl_code_actor(coder, actor);
}

void ovl_code_actors(ovl_coder *coder, const ovl_actor **actors, size_t *count)
{
    *actors = ovl_code_list(coder, *actors, count, sizeof **actors, code_actor_item);
}

static void code_hit_item(ovl_coder *coder, void *item)
{
    ovl_hit *hit = item;
    ovl_code_component(coder, &hit->component);
    ovl_code_contact(coder, &hit->contact);
}

void ovl_code_hits(ovl_coder *coder, const ovl_hit **hits, size_t *count)
{
    *hits = ovl_code_list(coder, *hits, count, sizeof **hits, code_hit_item);
}

void ovl_code_bones(ovl_coder *coder, const ovl_transform **bones, uint32_t *count, unsigned parts)
{
    *count = ovl_code_choice(coder, *count, OVL_MAX_BONES + 1);
    ovl_transform *read = coder->reading ? ovl_list_room(coder, *count, sizeof *read) : NULL;
    for (uint32_t i = 0; i < *count && ovl_is_sound(coder); i++) {
        ovl_transform bone = read ? ovl_identity() : (*bones)[i];
        ovl_code_transform(coder, &bone, parts);
        if (read)
            read[i] = bone;
    }
    *bones = coder->reading ? read : *bones;
}
