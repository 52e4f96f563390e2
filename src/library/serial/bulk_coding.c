#include "serial/bulk_coding.h"

#include "scene/bulk_edits.h"
#include "serial/bytes.h"
#include "serial/values.h"

enum {
    STRETCH = 32 // of handles that are compared at once
};

// A handle as one integer, which is quicker to compare.
static uint64_t bits_at(const void *handle)
{
    uint64_t bits;
    memcpy(&bits, handle, sizeof bits);
    return bits;
}

// How many entries, from the first on, have consecutive slots and one generation.
static size_t run_length(const char *entries, size_t stride, size_t most)
{
    const uint64_t step = bits_at(&(ovl_component){1, 0});
    uint64_t expected = bits_at(entries);
    size_t length = 0;
    while (stride == sizeof expected && most - length >= STRETCH &&
           bits_at(entries + (length + 1) * stride) == expected + step) {
        uint64_t differences = 0, next = expected;
        for (size_t i = 0; i < STRETCH; i++, next += step)
            differences |= bits_at(entries + (length + i) * sizeof next) ^ next;
        if (differences)
            break;
        length += STRETCH;
        expected = next;
    }
    for (; length < most && bits_at(entries + length * stride) == expected; expected += step)
        length++;
    return length;
}

static void write_runs(ovl_coder *coder, const ovl_component *components, size_t count, size_t stride)
{
    stride = stride ? stride : sizeof(ovl_component);
    for (size_t entry = 0; entry < count;) {
        const char *entries = (const char *)components + entry * stride;
        ovl_component first;
        uint64_t length = run_length(entries, stride, count - entry);
        ovl_code_component(coder, memcpy(&first, entries, sizeof first));
        ovl_code_u64(coder, &length);
        entry += (size_t)length;
    }
}

static const ovl_component *read_runs(ovl_coder *coder, size_t count)
{
    ovl_component *components = ovl_list_room(coder, count, sizeof *components);
    for (size_t entry = 0; entry < count && ovl_is_sound(coder);) {
        ovl_component next = {0};
        uint64_t length = 0;
        ovl_code_component(coder, &next);
        ovl_code_u64(coder, &length);
        if (length == 0 || length > count - entry)
            ovl_reject(coder, "a run of handles has a wrong length");
        for (size_t end = ovl_is_sound(coder) ? entry + (size_t)length : 0; entry < end; next.index++)
            components[entry++] = next;
    }
    return components;
}

// The file has the low word of each double first.
static void order_halves(uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i += 2) {
        uint32_t first = words[i];
        words[i] = words[i + 1];
        words[i + 1] = first;
    }
}

// Compiled for each size of row, since a copy of a known size needs no call.
OVL_SPECIALISED void gather(uint32_t *words, const char *rows, size_t count, size_t stride, size_t row_words)
{
    for (size_t i = 0; i < count; i++)
        memcpy(words + i * row_words, rows + i * stride, row_words * sizeof *words);
}

static void write_rows(ovl_coder *coder, const void *rows, size_t count, size_t stride, size_t row_words,
                       bool swapped)
{
    stride = stride ? stride : row_words * sizeof(uint32_t);
    if (swapped || stride != row_words * sizeof(uint32_t)) {
        uint32_t *words = ovl_list_room(coder, count * row_words, sizeof *words);
        if (!words)
            return;
        if (row_words == 3)
            gather(words, rows, count, stride, 3);
        else if (row_words == 6)
            gather(words, rows, count, stride, 6);
        else
            gather(words, rows, count, stride, row_words);
        order_halves(words, swapped ? count * row_words : 0);
        rows = words;
    }
    if (!ovl_pack_motion(&coder->motion, coder->memory, coder->workers, rows, count * row_words))
        ovl_run_out_of_memory(coder);
    ovl_forget_lists(coder);
}

static const void *read_rows(ovl_coder *coder, size_t count, bool swapped)
{
    const uint32_t *words = ovl_take_motion(&coder->motion, count);
    if (!words)
        ovl_reject(coder, "a bulk move has more entries than numbers");
    uint32_t *copy = words && swapped ? ovl_list_room(coder, count, sizeof *copy) : NULL;
    if (copy)
        order_halves(memcpy(copy, words, count * sizeof *copy), count);
    return copy ? copy : words;
}

// Returns the rows, which stay null if they are not given.
static const void *code_rows(ovl_coder *coder, bool given, bool floats, const void *rows, size_t count,
                             size_t stride, size_t columns)
{
    bool swapped = !floats && !ovl_is_little_endian();
    size_t row_words = floats ? columns : 2 * columns;
    if (!given || count == 0 || !ovl_is_sound(coder))
        return rows;
    if (coder->reading)
        return read_rows(coder, count * row_words, swapped);
    write_rows(coder, rows, count, stride, row_words, swapped);
    return rows;
}

// Each entry has numbers in the motion, so a false count cannot cause a large allocation.
static void code_components(ovl_coder *coder, const ovl_component **components, size_t *count, size_t stride)
{
    uint64_t coded = *count;
    ovl_code_u64(coder, &coded);
    if (coder->reading && coded > coder->motion.unpacked)
        ovl_reject(coder, "a bulk move has more entries than numbers");
    *count = (size_t)coded;
    if (coded == 0 || !ovl_is_sound(coder))
        return;
    if (coder->reading)
        *components = read_runs(coder, *count);
    else
        write_runs(coder, *components, *count, stride);
}

const ovl_component *ovl_code_each_component(ovl_coder *coder, const ovl_component *components, size_t *count,
                                             size_t stride)
{
    ovl_code_count(coder, count, 1);
    ovl_component *read = coder->reading ? ovl_list_room(coder, *count, sizeof *read) : NULL;
    for (size_t i = 0; i < *count && ovl_is_sound(coder); i++) {
        ovl_component component = read ? (ovl_component){0, 0} : ovl_component_entry(components, stride, i);
        ovl_code_component(coder, &component);
        if (read)
            read[i] = component;
    }
    return coder->reading ? read : components;
}

const void *ovl_code_each_row(ovl_coder *coder, ovl_number_type type, const void *rows, size_t stride,
                              size_t count, size_t columns)
{
    size_t width = ovl_number_size(type);
    if (coder->reading || stride == 0 || stride == columns * width)
        return ovl_code_words(coder, rows, count * columns, width);
    for (size_t i = 0; i < count && ovl_is_sound(coder); i++)
        ovl_code_words(coder, (const char *)rows + i * stride, columns, width);
    return rows;
}

void ovl_code_bulk_move(ovl_coder *coder, ovl_bulk_move_def *def)
{
    bool floats = def->number_type == OVL_FLOAT, positions = def->positions, rotations = def->rotations;
    OVL_CODE_FLAGS(coder, &floats, &positions, &rotations, &def->relative, &def->sweep);
    def->number_type = floats ? OVL_FLOAT : OVL_DOUBLE;
    code_components(coder, &def->components, &def->count, def->component_stride);
    def->positions = code_rows(coder, positions, floats, def->positions, def->count, def->position_stride, 3);
    def->rotations = code_rows(coder, rotations, floats, def->rotations, def->count, def->rotation_stride, 4);
}

void ovl_code_bulk_walk(ovl_coder *coder, ovl_bulk_walk_def *def)
{
    bool floats = def->number_type == OVL_FLOAT, velocities = def->velocities, jumps = def->jumps,
         rises = def->rises, half_heights = def->half_heights;
    OVL_CODE_FLAGS(coder, &floats, &velocities, &jumps, &rises, &half_heights);
    def->number_type = floats ? OVL_FLOAT : OVL_DOUBLE;
    ovl_code_numbers(coder, &def->seconds, 1);
    if (!velocities && !jumps && !rises && !half_heights) { // with no numbers to vouch for the count
        def->components = ovl_code_each_component(coder, def->components, &def->count, def->component_stride);
        return;
    }
    code_components(coder, &def->components, &def->count, def->component_stride);
    def->velocities =
        code_rows(coder, velocities, floats, def->velocities, def->count, def->velocity_stride, 3);
    def->jumps = code_rows(coder, jumps, floats, def->jumps, def->count, def->jump_stride, 1);
    def->rises = code_rows(coder, rises, floats, def->rises, def->count, def->rise_stride, 1);
    def->half_heights =
        code_rows(coder, half_heights, floats, def->half_heights, def->count, def->half_height_stride, 1);
}

// Bones that are not evenly spaced from one component to the next are packed first.
static const void *code_bones(ovl_coder *coder, const ovl_bulk_pose_def *def, bool given, const void *rows,
                              size_t stride, size_t row_stride, size_t columns)
{
    size_t count = def->count * def->bone_count, size = columns * ovl_number_size(def->number_type);
    if (given && !coder->reading && row_stride != def->bone_count * stride) {
        char *packed = ovl_list_room(coder, count, size);
        if (!packed)
            return NULL;
        for (size_t i = 0; i < count; i++)
            ovl_read_entry(packed + i * size, size, (const char *)rows + i / def->bone_count * row_stride,
                           stride, i % def->bone_count);
        rows = packed;
        stride = 0;
    }
    return code_rows(coder, given, def->number_type == OVL_FLOAT, rows, count, stride, columns);
}

void ovl_code_bulk_pose(ovl_coder *coder, ovl_bulk_pose_def *def)
{
    bool floats = def->number_type == OVL_FLOAT, positions = def->positions, rotations = def->rotations;
    OVL_CODE_FLAGS(coder, &floats, &positions, &rotations);
    def->number_type = floats ? OVL_FLOAT : OVL_DOUBLE;
    def->first_bone = ovl_code_choice(coder, def->first_bone, OVL_MAX_BONES);
    def->bone_count = ovl_code_choice(coder, def->bone_count, OVL_MAX_BONES + 1);
    code_components(coder, &def->components, &def->count, def->component_stride);
    def->positions =
        code_bones(coder, def, positions, def->positions, def->position_stride, def->position_row_stride, 3);
    def->rotations =
        code_bones(coder, def, rotations, def->rotations, def->rotation_stride, def->rotation_row_stride, 4);
}
