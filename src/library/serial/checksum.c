#include "serial/checksum.h"

#include "serial/bytes.h"

#define PRIME_1 UINT64_C(0x9E3779B185EBCA87)
#define PRIME_2 UINT64_C(0xC2B2AE3D27D4EB4F)
#define PRIME_3 UINT64_C(0x165667B19E3779F9)
#define PRIME_4 UINT64_C(0x85EBCA77C2B2AE63)
#define PRIME_5 UINT64_C(0x27D4EB2F165667C5)

enum {
    STRIPE = 32
};

static uint64_t rotate(uint64_t value, unsigned bits)
{
    return value << bits | value >> (64 - bits);
}

// The specification's "round".
static uint64_t absorb(uint64_t sum, uint64_t word)
{
    return rotate(sum + word * PRIME_2, 31) * PRIME_1;
}

static uint64_t merge(uint64_t sum, uint64_t accumulator)
{
    return (sum ^ absorb(0, accumulator)) * PRIME_1 + PRIME_4;
}

static uint64_t sum_stripes(const unsigned char *bytes, size_t count, uint64_t seed)
{
    uint64_t a = seed + PRIME_1 + PRIME_2, b = seed + PRIME_2, c = seed, d = seed - PRIME_1;
    for (; count > 0; count--, bytes += STRIPE) {
        a = absorb(a, ovl_get_64(bytes));
        b = absorb(b, ovl_get_64(bytes + 8));
        c = absorb(c, ovl_get_64(bytes + 16));
        d = absorb(d, ovl_get_64(bytes + 24));
    }
    uint64_t sum = rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18);
    return merge(merge(merge(merge(sum, a), b), c), d);
}

uint64_t ovl_checksum(const unsigned char *bytes, size_t size, uint64_t seed)
{
    uint64_t sum = (size >= STRIPE ? sum_stripes(bytes, size / STRIPE, seed) : seed + PRIME_5) + size;
    size_t at = size - size % STRIPE;
    for (; at + 8 <= size; at += 8)
        sum = rotate(sum ^ absorb(0, ovl_get_64(bytes + at)), 27) * PRIME_1 + PRIME_4;
    for (; at + 4 <= size; at += 4)
        sum = rotate(sum ^ ovl_get_32(bytes + at) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    for (; at < size; at++)
        sum = rotate(sum ^ bytes[at] * PRIME_5, 11) * PRIME_1;
    sum = (sum ^ sum >> 33) * PRIME_2;
    sum = (sum ^ sum >> 29) * PRIME_3;
    return sum ^ sum >> 32;
}

static uint64_t handle_bits(const ovl_side *side)
{
    return (uint64_t)side->component.generation << 32 | side->component.index;
}

// Only the last round depends on the events before, so the processor works on several at once.
uint64_t ovl_digest_events(uint64_t digest, const ovl_events *events)
{
    for (size_t i = 0; i < events->count; i++) {
        const ovl_event *event = &events->items[i];
        uint64_t sides = absorb(handle_bits(&event->self), handle_bits(&event->other));
        digest = absorb(digest, sides + ((uint64_t)event->flags << 16 | event->kind) + 1);
    }
    return digest;
}
