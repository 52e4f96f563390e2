// One entry of a caller's array. A stride of 0 means packed, and strides need not keep anything aligned.
#pragma once

#include <overlap/movement.h>

static inline void ovl_read_entry(void *value, size_t size, const void *entries, size_t stride, size_t entry)
{
    memcpy(value, (const char *)entries + entry * (stride ? stride : size), size);
}

static inline void ovl_write_entry(void *entries, size_t stride, size_t entry, const void *value, size_t size)
{
    if (entries)
        memcpy((char *)entries + entry * (stride ? stride : size), value, size);
}

static inline size_t ovl_number_size(ovl_number_type type)
{
    return type == OVL_FLOAT ? sizeof(float) : sizeof(double);
}

static inline ovl_component ovl_component_entry(const ovl_component *entries, size_t stride, size_t entry)
{
    ovl_component component;
    ovl_read_entry(&component, sizeof component, entries, stride, entry);
    return component;
}

// For entries of `columns` numbers each.
static inline double ovl_number_entry(ovl_number_type type, const void *entries, size_t stride, size_t entry,
                                      size_t column, size_t columns)
{
    const char *numbers = (const char *)entries + entry * (stride ? stride : columns * ovl_number_size(type));
    float narrow;
    double wide;
    if (type == OVL_FLOAT)
        return *(float *)memcpy(&narrow, numbers + column * sizeof narrow, sizeof narrow);
    return *(double *)memcpy(&wide, numbers + column * sizeof wide, sizeof wide);
}

static inline ovl_vec3 ovl_vector_entry(ovl_number_type type, const void *entries, size_t stride,
                                        size_t entry)
{
    ovl_vec3 wide;
    float narrow[3];
    if (type != OVL_FLOAT) {
        ovl_read_entry(&wide, sizeof wide, entries, stride, entry);
        return wide;
    }
    ovl_read_entry(narrow, sizeof narrow, entries, stride, entry);
    return ovl_vec(narrow[0], narrow[1], narrow[2]);
}

static inline ovl_quat ovl_rotation_entry(ovl_number_type type, const void *entries, size_t stride,
                                          size_t entry)
{
    ovl_quat wide;
    float narrow[4];
    if (type != OVL_FLOAT) {
        ovl_read_entry(&wide, sizeof wide, entries, stride, entry);
        return wide;
    }
    ovl_read_entry(narrow, sizeof narrow, entries, stride, entry);
    return (ovl_quat){narrow[0], narrow[1], narrow[2], narrow[3]};
}
