// Filing each box in the tiles that it reaches. Every worker has a file of its own.
#include "broadphase/tiles.h"

enum {
    FILING_GRAIN = 1024,
    CHUNKS_AHEAD = 4
};

typedef struct filing {
    ovl_tiles *tiles;
    ovl_tile_source source;
    const ovl_kernel *kernel;
    ovl_memory *memory;
} filing;

// Returns where the tile's next box goes. If memory ran out, that is in the first chunk, which no tile uses.
OVL_NOINLINE static uint32_t begin_chunk(ovl_tile_file *file, ovl_memory *memory, uint32_t end)
{
    size_t first = file->chunks.count;
    if (first > UINT32_MAX / 2)
        memory->failed = true;
    ovl_prefetch_ahead(file->chunks.items,
                       (first + (size_t)CHUNKS_AHEAD * OVL_CHUNK_BOXES) * sizeof(ovl_filed_box));
    OVL_PUSH(memory, file->earlier_chunks, end);
    return !ovl_failed(memory) && OVL_RESIZE(memory, file->chunks, first + OVL_CHUNK_BOXES) ? (uint32_t)first
                                                                                            : 0;
}

OVL_SPECIALISED void file_box(ovl_tile_file *file, ovl_memory *memory, uint32_t tile, ovl_filed_box box)
{
    uint32_t *held = &file->ends.items[tile], end = *held;
    if (OVL_UNLIKELY(end % OVL_CHUNK_BOXES == 0))
        end = begin_chunk(file, memory, end);
    ovl_filed_box *place = &file->chunks.items[end];
    ovl_prefetch_ahead(place, OVL_CACHE_LINE);
    *place = box;
    *held = end + 1;
}

// A box's part in a later tile along one axis, which is its last or not.
static inline ovl_filed_box step_along(ovl_filed_box part, unsigned axis, bool is_last, ovl_box_rest rest)
{
    uint64_t field = (uint64_t)UINT16_MAX << 16 * axis,
             high = is_last ? rest.last_places : OVL_STRAYS * OVL_LAST_PLACE;
    return (ovl_filed_box){part.low & ~field, (part.high & ~field) | ((high | OVL_STRAYS) & field)};
}

OVL_NOINLINE static void file_in_later_tiles(const filing *job, ovl_tile_file *file, ovl_filed_box first,
                                             ovl_box_rest rest)
{
    const uint32_t left[3] = {rest.tiles >> 32 & 255, rest.tiles >> 40 & 255, rest.tiles >> 48 & 255};
    const uint32_t *counts = job->tiles->grid.counts;
    for (uint32_t z = 0; z <= left[2]; z++) {
        ovl_filed_box plane = z > 0 ? step_along(first, 2, z == left[2], rest) : first;
        for (uint32_t y = 0; y <= left[1]; y++) {
            ovl_filed_box row = y > 0 ? step_along(plane, 1, y == left[1], rest) : plane;
            for (uint32_t x = y + z == 0; x <= left[0]; x++)
                file_box(file, job->memory, (uint32_t)rest.tiles + x + counts[0] * (y + counts[1] * z),
                         x > 0 ? step_along(row, 0, x == left[0], rest) : row);
        }
    }
}

// Most reach just one more tile. They go first, without a branch for the axis, which would be a coin toss.
static inline void file_straddlers(const filing *job, ovl_tile_file *file, const ovl_filed_box *parts,
                                   const ovl_box_rest *rests, uint64_t straddlers)
{
    const uint32_t *counts = job->tiles->grid.counts, strides[3] = {1, counts[0], counts[0] * counts[1]};
    uint64_t wide = 0;
    for (uint64_t bits = straddlers; bits; bits &= bits - 1) {
        uint64_t left = rests[ovl_trailing_zeros(bits)].tiles >> 32;
        wide |= (uint64_t)(((left & (left - 1)) | (left & 0xFEFEFE)) != 0) << ovl_trailing_zeros(bits);
    }
    for (uint64_t bits = straddlers & ~wide; bits; bits &= bits - 1) {
        ovl_box_rest rest = rests[ovl_trailing_zeros(bits)];
        unsigned axis = ovl_trailing_zeros(rest.tiles >> 32) / 8;
        file_box(file, job->memory, (uint32_t)rest.tiles + strides[axis],
                 step_along(parts[ovl_trailing_zeros(bits)], axis, true, rest));
    }
    for (; wide; wide &= wide - 1)
        file_in_later_tiles(job, file, parts[ovl_trailing_zeros(wide)], rests[ovl_trailing_zeros(wide)]);
}

static void file_some(const filing *job, ovl_tile_file *file, const ovl_tile_source *source, size_t first,
                      size_t count)
{
    ovl_cut_boxes cut;
    job->kernel->cut(&job->tiles->grid, source, (uint32_t)first, &cut);
    uint64_t asked = UINT64_MAX >> (OVL_CUT_TOGETHER - count);
    for (uint64_t bits = cut.wanted & asked; bits; bits &= bits - 1)
        file_box(file, job->memory, (uint32_t)cut.rests[ovl_trailing_zeros(bits)].tiles,
                 cut.parts[ovl_trailing_zeros(bits)]);
    file_straddlers(job, file, cut.parts, cut.rests, cut.straddlers & asked);
}

static void file_range(void *context, ovl_range range)
{
    const filing *job = context;
    ovl_tile_source some = job->source;
    ovl_bounds last_boxes[OVL_CUT_TOGETHER];
    uint8_t last_roles[OVL_CUT_TOGETHER];
    for (size_t at = range.begin; at < range.end; at += OVL_CUT_TOGETHER) {
        size_t count = ovl_smaller(OVL_CUT_TOGETHER, range.end - at);
        some.boxes = job->source.boxes + at;
        some.roles = job->source.roles + at;
        if (at + OVL_CUT_TOGETHER > some.slots) { // the kernel would read past the arrays
            some.boxes =
                memcpy(memset(last_boxes, 0, sizeof last_boxes), some.boxes, count * sizeof *last_boxes);
            some.roles = memcpy(memset(last_roles, 0, sizeof last_roles), some.roles, count);
        }
        file_some(job, &job->tiles->files.items[range.worker], &some, at, count);
    }
}

void ovl_fill_tiles(ovl_tiles *self, const ovl_tile_source *source, const ovl_kernel *kernel,
                    ovl_workers *workers)
{
    ovl_memory *memory = workers->memory;
    while (self->files.count < workers->threads && !ovl_failed(memory))
        OVL_PUSH(memory, self->files, (ovl_tile_file){.ends = {.count = 0}});
    for (size_t i = 0; i < self->files.count; i++) {
        ovl_tile_file *file = &self->files.items[i];
        file->chunks.count = file->earlier_chunks.count = file->ends.count = 0;
        if (OVL_RESERVE(memory, file->chunks,
                        source->count / workers->threads + (size_t)self->grid.count * OVL_CHUNK_BOXES / 2) &&
            OVL_RESIZE(memory, file->ends, self->grid.count))
            memset(file->ends.items, 0, file->ends.count * sizeof(uint32_t));
        begin_chunk(file, memory, 0);
    }
    if (!ovl_failed(memory))
        ovl_for_ranges(workers, source->slots, FILING_GRAIN, file_range,
                       &(filing){self, *source, kernel, memory});
}

void ovl_free_tiles(ovl_tiles *self, ovl_memory *memory)
{
    for (size_t i = 0; i < self->files.count; i++) {
        ovl_tile_file *file = &self->files.items[i];
        ovl_array *arrays[] = {&file->chunks.raw, &file->earlier_chunks.raw, &file->ends.raw,
                               &file->boxes.raw, &file->room.raw};
        for (size_t array = 0; array < sizeof arrays / sizeof(ovl_array *); array++)
            ovl_array_free(memory, arrays[array]);
    }
    ovl_array_free(memory, &self->files.raw);
}
