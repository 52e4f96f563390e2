// The public casts. They keep their results in the caller's memory, so they need none of their own, and no
// lock.
#include "api/placed.h"
#include "base/heap.h"
#include "query/caster.h"

enum {
    CAST_GRAIN = 64
};

// One list serves both kinds of hit, since the newer is the older with more at its end.
_Static_assert(offsetof(ovl_cast_hit, contact) == offsetof(ovl_hit, contact) &&
                   offsetof(ovl_cast_hit, triangle) == sizeof(ovl_hit),
               "an ovl_cast_hit starts with an ovl_hit");

typedef struct cast {
    ovl_caster caster;
    ovl_volume volume;
    ovl_vec3 goal;
    ovl_heap hits;
    size_t count;
} cast;

static ovl_status accept_cast(const ovl_world *world, const ovl_cast_def *def, cast *self)
{
    OVL_TRY(ovl_world_status(world));
    ovl_cast_def read;
    if (!def || def->size != sizeof read) {
        read = ovl_default_cast_def();
        OVL_TRY(ovl_read_def(NULL, &read, def));
        def = &read;
    }
    OVL_TRY(ovl_open_view(world, def->filter, &self->caster.view));
    OVL_TRY(ovl_accept_placed(&def->start, &self->volume));
    OVL_TRY(ovl_check_vector(NULL, def->goal, "the goal"));
    self->goal = def->goal;
    self->caster.path =
        (ovl_path){&self->volume, ovl_sub(def->goal, self->volume.position), 1, def->entering, false};
    self->caster.nearest = OVL_NONE;
    return OVL_OK;
}

static void search(cast *self, ovl_visitor *visit)
{
    ovl_search_view(&self->caster.view, &self->volume, self->caster.path.travel, 0, visit, self);
}

static ovl_cast_hit make_hit(const cast *self, uint32_t component, const ovl_meeting *meeting)
{
    const ovl_scene *scene = &self->caster.view.world->scene;
    return (ovl_cast_hit){ovl_component_handle(scene, component), ovl_user_data_of(scene, component),
                          meeting->contact, meeting->triangle, meeting->own_triangle};
}

static double try_for_nearest(void *context, uint32_t component)
{
    ovl_caster *caster = &((cast *)context)->caster;

    // One of the first few is usually the hit, so all that it will need is fetched at once.
    const ovl_scene *scene = &caster->view.world->scene;
    ovl_prefetch_body(scene, component);
    ovl_prefetch(&scene->lists.items[component]);
    return ovl_sees(&caster->view, component) ? ovl_cast_for_nearest(caster, component) : caster->path.limit;
}

static ovl_status cast_nearest(const ovl_world *world, const ovl_cast_def *def, ovl_cast_hit *hit)
{
    cast self;
    OVL_TRY(accept_cast(world, def, &self));
    search(&self, try_for_nearest);
    if (ovl_finish_cast(&self.caster))
        *hit = make_hit(&self, self.caster.nearest, &self.caster.first);
    else
        *hit = (ovl_cast_hit){.contact = {.time = 1, .location = self.goal},
                              .triangle = OVL_NO_TRIANGLE,
                              .own_triangle = OVL_NO_TRIANGLE};
    return OVL_OK;
}

static ovl_status cast_any(const ovl_world *world, const ovl_cast_def *def, bool *met)
{
    cast self;
    OVL_TRY(accept_cast(world, def, &self));
    self.caster.path.any = true;
    search(&self, try_for_nearest);
    *met = self.caster.nearest != OVL_NONE;
    return OVL_OK;
}

static double try_for_all(void *context, uint32_t component)
{
    cast *self = context;
    ovl_meeting meeting;
    if (ovl_sees(&self->caster.view, component) && ovl_cast_at(&self->caster, component, &meeting)) {
        ovl_cast_hit hit = make_hit(self, component, &meeting);
        ovl_heap_offer(&self->hits, &hit);
        self->count++;
    }
    return 1;
}

static ovl_status cast_all(const ovl_world *world, const ovl_cast_def *def, void *hits, size_t hit_size,
                           size_t capacity, size_t *count)
{
    cast self;
    OVL_TRY(accept_cast(world, def, &self));
    OVL_TRY(ovl_check_results(hits, capacity, count));
    self.hits = (ovl_heap){hits, 0, capacity, hit_size, ovl_hit_comes_before, &world->scene};
    self.count = 0;
    search(&self, try_for_all);
    ovl_heap_sort(&self.hits);
    if (capacity > 0 && ovl_finish_cast(&self.caster))
        memcpy((char *)hits + offsetof(ovl_hit, contact), &self.caster.first.contact, sizeof(ovl_contact));
    *count = self.count;
    return OVL_OK;
}

ovl_status ovl_do_cast_nearest(const ovl_world *world, const ovl_cast_def *def, ovl_cast_hit *hit)
{
    return hit ? cast_nearest(world, def, hit) : OVL_ERROR_INVALID_ARGUMENT;
}

ovl_status ovl_do_cast_any(const ovl_world *world, const ovl_cast_def *def, bool *met)
{
    return met ? cast_any(world, def, met) : OVL_ERROR_INVALID_ARGUMENT;
}

ovl_status ovl_do_cast_all(const ovl_world *world, const ovl_cast_def *def, ovl_cast_hit *hits,
                           size_t capacity, size_t *count)
{
    return cast_all(world, def, hits, sizeof *hits, capacity, count);
}

ovl_status ovl_do_cast_shape(const ovl_world *world, const ovl_shape *shape, const ovl_transform *transform,
                             ovl_vec3 goal, const ovl_query_filter *filter, ovl_hit *hits, size_t capacity,
                             size_t *count)
{
    ovl_cast_def def = {sizeof def, false, ovl_placed_from(shape, transform), goal, filter};
    return cast_all(world, &def, hits, sizeof *hits, capacity, count);
}

ovl_status ovl_do_cast_ray(const ovl_world *world, ovl_vec3 start, ovl_vec3 goal,
                           const ovl_query_filter *filter, ovl_hit *hits, size_t capacity, size_t *count)
{
    ovl_cast_def def = {sizeof def, false, ovl_shape_at(ovl_sphere(0), start), goal, filter};
    return cast_all(world, &def, hits, sizeof *hits, capacity, count);
}

// Either `hits` or `met` is wanted.
typedef struct batch {
    const ovl_world *world;
    const ovl_cast_def *defs;
    ovl_cast_hit *hits;
    bool *met;
    atomic_size_t first_bad;
} batch;

// The caller's definitions may be of another release, and so of another size.
static ovl_status cast_entry(const batch *self, size_t index)
{
    const ovl_cast_def *def = (const ovl_cast_def *)((const char *)self->defs + index * self->defs->size);
    if (def->size != self->defs->size || def->size % _Alignof(ovl_cast_def) != 0)
        return OVL_ERROR_INVALID_ARGUMENT;
    return self->hits ? cast_nearest(self->world, def, &self->hits[index])
                      : cast_any(self->world, def, &self->met[index]);
}

static void cast_range(void *context, ovl_range range)
{
    batch *self = context;
    range.begin += range.begin == 0; // the first is done
    for (size_t i = range.begin;
         i < range.end && i < atomic_load_explicit(&self->first_bad, memory_order_relaxed); i++) {
        size_t bad = cast_entry(self, i) == OVL_OK ? 0 : SIZE_MAX;
        while (i < bad && !atomic_compare_exchange_weak(&self->first_bad, &bad, i))
            continue;
    }
}

static ovl_status cast_batch(ovl_world *world, batch *self, size_t count, size_t *bad_entry)
{
    ovl_status status = ovl_world_status(world);
    if (status != OVL_OK)
        return ovl_refuse_plainly(world, status);
    if (count == 0)
        return OVL_OK;
    if (!self->defs || (!self->hits && !self->met))
        return ovl_refuse(world, OVL_ERROR_INVALID_ARGUMENT, "the list of casts, or of results, is null");

    // The first is cast alone, since its size says where the others are.
    size_t bad = 0;
    if (cast_entry(self, 0) == OVL_OK) {
        ovl_for_ranges(&world->workers, count, CAST_GRAIN, cast_range, self);
        bad = self->first_bad;
    }
    if (bad == SIZE_MAX)
        return OVL_OK;
    if (bad_entry)
        *bad_entry = bad;
    status = cast_entry(self, bad);
    return ovl_refuse(world, status, "cast %zu: %s", bad, ovl_status_message(status));
}

ovl_status ovl_do_cast_nearest_batch(ovl_world *world, const ovl_cast_def *defs, size_t count,
                                     ovl_cast_hit *hits, size_t *bad_entry)
{
    return cast_batch(world, &(batch){world, defs, hits, NULL, SIZE_MAX}, count, bad_entry);
}

ovl_status ovl_do_cast_any_batch(ovl_world *world, const ovl_cast_def *defs, size_t count, bool *met,
                                 size_t *bad_entry)
{
    return cast_batch(world, &(batch){world, defs, NULL, met, SIZE_MAX}, count, bad_entry);
}
