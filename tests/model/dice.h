// Random choices, from a seed or from a fuzzer's bytes.
//
// C leaves the order of arguments and initialisers open, so never roll twice in one expression:
// a seed must give the same world under every compiler.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct dice {
    uint64_t state;
    const uint8_t *bytes; // if set, these decide for as long as they last
    size_t bytes_left;
} dice;

// The output function of SplitMix64.
static inline uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

// A whole number below `sides`, or 0 if there are none.
static inline size_t roll(dice *d, size_t sides)
{
    uint64_t bits = 0;
    if (sides < 2)
        return 0;
    if (!d->bytes || d->bytes_left == 0) {
        d->state += 0x9e3779b97f4a7c15U;
        return (size_t)(scramble(d->state) % sides);
    }
    for (size_t rest = sides - 1; rest > 0 && d->bytes_left > 0; rest >>= 8U, d->bytes_left--)
        bits = bits << 8U | *d->bytes++;
    return (size_t)(bits % sides);
}

static inline bool chance(dice *d, unsigned percent)
{
    return roll(d, 100) < percent;
}

static inline double between(dice *d, double low, double high)
{
    return low + (high - low) * ((double)roll(d, 65536) / 65535);
}

static inline bool dice_are_spent(const dice *d)
{
    return d->bytes && d->bytes_left == 0;
}

#define PICK(d, array) ((array)[roll(d, sizeof(array) / sizeof((array)[0]))])
