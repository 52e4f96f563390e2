// The calls of queries.h that ask many questions, on the world's threads.
#include "api/world.h"
#include "query/bulk_queries.h"
#include "query/queries.h"

enum {
    QUERY_GRAIN = 64
};

typedef struct batch batch;

// Adds to `found` how many components the entry found.
typedef ovl_status entry_asker(const batch *self, size_t entry, size_t *found, ovl_refusal *why);

struct batch {
    const char *what; // an entry is, for messages
    entry_asker *ask;
    const void *def;
    size_t count;
    ovl_view all;
    atomic_size_t first_bad, found;
};

static void ask_range(void *context, ovl_range range)
{
    batch *self = context;
    size_t found = 0;
    range.begin += range.begin == 0; // the first is done
    for (size_t i = range.begin;
         i < range.end && i < atomic_load_explicit(&self->first_bad, memory_order_relaxed); i++)
        if (self->ask(self, i, &found, NULL) != OVL_OK)
            ovl_note_bad_entry(&self->first_bad, i);
    atomic_fetch_add_explicit(&self->found, found, memory_order_relaxed);
}

// `has_arrays` is whether all that an entry needs were given.
static ovl_status ask_all(ovl_world *world, batch *self, bool has_arrays, size_t *bad_entry)
{
    ovl_status status = ovl_enter_query(world, &self->all);
    if (status != OVL_OK)
        return ovl_refuse_plainly(ovl_why(world), status);
    if (self->count == 0)
        return OVL_OK;
    if (!has_arrays)
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT,
                          "a list of queries, or of results, is null");

    // The first is asked alone, since the size of a cast's definition says where the others are.
    size_t bad = 0, found = 0;
    if (self->ask(self, 0, &found, NULL) == OVL_OK) {
        double before = world->workers.parallel_seconds;
        self->first_bad = SIZE_MAX;
        self->found = found;
        ovl_for_ranges(&world->workers, self->count, QUERY_GRAIN, ask_range, self);
        world->stepper.parallel_cast_seconds += world->workers.parallel_seconds - before;
        bad = self->first_bad;
    }
    if (bad == SIZE_MAX)
        return OVL_OK;
    if (bad_entry)
        *bad_entry = bad;
    ovl_refusal why;
    status = self->ask(self, bad, &found, &why);
    return OVL_REFUSE(&world->why, status, "%s %zu: %s", self->what, bad, why.message);
}

static ovl_found found_by(const batch *self)
{
    return ovl_found_all(self->found);
}

// Either `hits` or `met` is wanted.
typedef struct casts {
    const ovl_cast_def *defs;
    ovl_cast_hit *hits;
    bool *met;
} casts;

// The caller's definitions may be of another release, and so of another size.
static ovl_status ask_cast(const batch *self, size_t entry, size_t *found, ovl_refusal *why)
{
    const casts *given = self->def;
    const ovl_cast_def *def = (const ovl_cast_def *)((const char *)given->defs + entry * given->defs->size);
    if (def->size != given->defs->size || def->size % _Alignof(ovl_cast_def) != 0)
        return OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT,
                          "its size is not set, or is not that of the first");
    OVL_TRY(given->hits ? ovl_query_nearest(&self->all, def, &given->hits[entry], why)
                        : ovl_query_any(&self->all, def, &given->met[entry], why));
    *found += given->hits ? given->hits[entry].component.generation != 0 : given->met[entry];
    return OVL_OK;
}

ovl_status ovl_cast_nearest_batch(ovl_world *world, const ovl_cast_def *defs, size_t count,
                                  ovl_cast_hit *hits, size_t *bad_entry)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    batch self = {"cast", ask_cast, &(casts){defs, hits, NULL}, .count = count};
    OVL_TRY(ask_all(world, &self, defs && hits, bad_entry));
    OVL_RECORD_QUERY(world, cast_nearest_batch, count, defs, found_by(&self));
    return OVL_OK;
}

ovl_status ovl_cast_any_batch(ovl_world *world, const ovl_cast_def *defs, size_t count, bool *met,
                              size_t *bad_entry)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    batch self = {"cast", ask_cast, &(casts){defs, NULL, met}, .count = count};
    OVL_TRY(ask_all(world, &self, defs && met, bad_entry));
    OVL_RECORD_QUERY(world, cast_any_batch, count, defs, found_by(&self));
    return OVL_OK;
}

// Checks what the entries have in common, and points `views` at `whole`, a filter of this release.
static ovl_status accept_common(ovl_world *world, ovl_number_type type, ovl_bulk_views *views,
                                ovl_query_filter *whole)
{
    ovl_view view;
    ovl_status status = ovl_enter_query(world, &view);
    if (status != OVL_OK)
        return ovl_refuse_plainly(ovl_why(world), status);
    OVL_TRY(ovl_check_number_type(&world->why, type));
    if (!views->filter)
        return OVL_OK;
    *whole = ovl_default_query_filter();
    OVL_TRY(ovl_read_def(&world->why, whole, views->filter));
    whole->size = sizeof *whole;
    whole->at = views->at ? NULL : whole->at;
    whole->ignore_count = views->ignored ? 0 : whole->ignore_count;
    views->filter = whole;
    return ovl_narrow_view(&view, whole, &world->why);
}

static ovl_status ask_ray(const batch *self, size_t entry, size_t *found, ovl_refusal *why)
{
    const ovl_bulk_ray_def *rays = self->def;
    ovl_entry_filter room;
    ovl_cast_def def = ovl_ray_at(rays, entry, &room);
    bool met;
    if (ovl_wants_any(rays)) {
        OVL_TRY(ovl_query_any(&self->all, &def, &met, why));
    } else {
        ovl_cast_hit hit;
        OVL_TRY(ovl_query_nearest(&self->all, &def, &hit, why));
        met = hit.component.generation != 0;
        ovl_write_entry(rays->hits, rays->hit_stride, entry, &hit, sizeof hit);
        ovl_write_entry(rays->components, rays->component_stride, entry, &hit.component,
                        sizeof hit.component);
        if (rays->number_type == OVL_FLOAT)
            ovl_write_entry(rays->times, rays->time_stride, entry, &(float){(float)hit.contact.time},
                            sizeof(float));
        else
            ovl_write_entry(rays->times, rays->time_stride, entry, &hit.contact.time, sizeof(double));
    }
    ovl_write_entry(rays->met, rays->met_stride, entry, &met, sizeof met);
    *found += met;
    return OVL_OK;
}

ovl_status ovl_cast_rays(ovl_world *world, const ovl_bulk_ray_def *given, size_t *bad_entry)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    ovl_bulk_ray_def def = ovl_default_bulk_ray_def();
    ovl_query_filter filter;
    OVL_TRY(ovl_read_def(ovl_why(world), &def, given));
    def.size = sizeof def;
    OVL_TRY(accept_common(world, def.number_type, &def.views, &filter));
    batch self = {"ray", ask_ray, &def, .count = def.count};
    OVL_TRY(ask_all(world, &self, def.starts && def.goals && (def.met || !ovl_wants_any(&def)), bad_entry));
    OVL_RECORD_QUERY(world, cast_rays, ovl_wants_any(&def), &def, found_by(&self));
    return OVL_OK;
}

static ovl_status ask_overlaps(const batch *self, size_t entry, size_t *found, ovl_refusal *why)
{
    const ovl_bulk_overlap_def *def = self->def;
    ovl_entry_filter room;
    ovl_placed_shape placed = ovl_placed_at(def, entry);
    size_t count, stride = def->found_stride ? def->found_stride : def->capacity * sizeof *def->found;
    ovl_results results = {def->found ? (char *)def->found + entry * stride : NULL, sizeof *def->found,
                           def->capacity, &count};
    OVL_TRY(ovl_query_overlaps(&self->all, &placed, ovl_filter_at(&def->views, entry, &room), results, why));
    ovl_write_entry(def->counts, def->count_stride, entry, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
    *found += count;
    return OVL_OK;
}

ovl_status ovl_overlap_shapes(ovl_world *world, const ovl_bulk_overlap_def *given, size_t *bad_entry)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    ovl_bulk_overlap_def def = ovl_default_bulk_overlap_def();
    ovl_query_filter filter;
    OVL_TRY(ovl_read_def(ovl_why(world), &def, given));
    def.size = sizeof def;
    OVL_TRY(accept_common(world, def.number_type, &def.views, &filter));
    if (def.found_stride % _Alignof(ovl_component) != 0)
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT,
                          "found_stride does not keep handles aligned");
    batch self = {"shape", ask_overlaps, &def, .count = def.count};
    OVL_TRY(ask_all(world, &self, def.positions && def.counts, bad_entry));
    OVL_RECORD_QUERY(world, overlap_shapes, &def, found_by(&self));
    return OVL_OK;
}
