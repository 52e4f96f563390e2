// Little-endian integers at any alignment. Compilers turn each function into one load or store.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline uint32_t ovl_get_32(const unsigned char *at)
{
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t ovl_get_64(const unsigned char *at)
{
    return ovl_get_32(at) | (uint64_t)ovl_get_32(at + 4) << 32;
}

static inline void ovl_put_32(unsigned char *at, uint32_t value)
{
    at[0] = (unsigned char)value;
    at[1] = (unsigned char)(value >> 8);
    at[2] = (unsigned char)(value >> 16);
    at[3] = (unsigned char)(value >> 24);
}

static inline void ovl_put_64(unsigned char *at, uint64_t value)
{
    ovl_put_32(at, (uint32_t)value);
    ovl_put_32(at + 4, (uint32_t)(value >> 32));
}
