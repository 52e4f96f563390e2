// Casts, for the nearest hit, for any, and for all.
#include "base/heap.h"
#include "mesh/geometry.h"
#include "query/caster.h"
#include "query/queries.h"
#include "scene/checks.h"

// One list serves both kinds of hit, since one is the other with more at its end.
_Static_assert(offsetof(ovl_cast_hit, contact) == offsetof(ovl_hit, contact) &&
                   offsetof(ovl_cast_hit, triangle) == sizeof(ovl_hit),
               "an ovl_cast_hit starts with an ovl_hit");

typedef struct cast {
    ovl_caster caster;
    ovl_volume volume;
    ovl_vec3 goal;
    ovl_heap hits;
    size_t count;
    uint32_t target; // of a cast for all, the component that is being tried
} cast;

// Whether a cast is a ray with nothing to refuse, scale or normalise. Comparing bits traps on nothing.
static inline bool is_plain_ray(const ovl_cast_def *def)
{
    const ovl_transform *start = &def->start.transform;
    const uint64_t one = ovl_bits_of(1);
    uint64_t differences = ovl_bits_of(def->start.shape.size.x) | ovl_bits_of(start->rotation.x) |
                           ovl_bits_of(start->rotation.y) | ovl_bits_of(start->rotation.z) |
                           (ovl_bits_of(start->rotation.w) ^ one) | (ovl_bits_of(start->scale.x) ^ one) |
                           (ovl_bits_of(start->scale.y) ^ one) | (ovl_bits_of(start->scale.z) ^ one);
    return differences == 0 && def->start.shape.kind == OVL_SHAPE_SPHERE && !def->start.geometry &&
           ovl_is_in_range(start->position) && ovl_is_in_range(def->goal);
}

OVL_SPECIALISED ovl_status accept_cast(const ovl_view *all, const ovl_cast_def *def, cast *self,
                                       ovl_refusal *why)
{
    ovl_cast_def read;
    if (!def || def->size != sizeof read) {
        read = ovl_default_cast_def();
        OVL_TRY(ovl_read_def(why, &read, def));
        def = &read;
    }
    self->caster.view = *all;
    if (def->filter)
        OVL_TRY(ovl_narrow_view(&self->caster.view, def->filter, why));
    if (is_plain_ray(def)) {
        self->volume = ovl_point_volume(def->start.transform.position);
    } else {
        OVL_TRY(ovl_accept_placed(why, &def->start, &self->volume));
        OVL_TRY(ovl_check_vector(why, def->goal, "the goal"));
    }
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
    const ovl_scene *scene = self->caster.view.scene;
    return (ovl_cast_hit){scene ? ovl_component_handle(scene, component) : (ovl_component){0, 0},
                          scene ? ovl_user_data_of(scene, component) : 0, meeting->contact,
                          meeting->contact.triangle, meeting->own_triangle};
}

static double try_for_nearest(void *context, uint32_t component)
{
    ovl_caster *caster = &((cast *)context)->caster;

    // One of the first few is usually the hit, so all that it will need is fetched at once.
    const ovl_scene *scene = caster->view.scene;
    ovl_prefetch_body(scene, component);
    ovl_prefetch(&scene->lists.items[component]);
    return ovl_sees(&caster->view, component) ? ovl_cast_for_nearest(caster, component) : caster->path.limit;
}

ovl_status ovl_query_nearest(const ovl_view *all, const ovl_cast_def *def, ovl_cast_hit *hit,
                             ovl_refusal *why)
{
    cast self;
    OVL_TRY(accept_cast(all, def, &self, why));
    search(&self, try_for_nearest);
    if (ovl_finish_cast(&self.caster)) {
        *hit = make_hit(&self, self.caster.nearest, &self.caster.first);
        return OVL_OK;
    }

    // Copying this takes less time than GCC's way of clearing a struct.
    static const ovl_cast_hit miss = {.contact = {.time = 1, .triangle = OVL_NO_TRIANGLE},
                                      .triangle = OVL_NO_TRIANGLE,
                                      .own_triangle = OVL_NO_TRIANGLE};
    memcpy(hit, &miss, sizeof miss);
    hit->contact.location = self.goal;
    return OVL_OK;
}

ovl_status ovl_query_any(const ovl_view *all, const ovl_cast_def *def, bool *met, ovl_refusal *why)
{
    cast self;
    OVL_TRY(accept_cast(all, def, &self, why));
    self.caster.path.any = true;
    search(&self, try_for_nearest);
    *met = self.caster.nearest != OVL_NONE;
    return OVL_OK;
}

static void add_hit(void *context, ovl_meeting *meeting)
{
    cast *self = context;
    if (ovl_take_meeting(&self->caster, self->target, meeting)) {
        ovl_cast_hit hit = make_hit(self, self->target, meeting);
        ovl_heap_offer(&self->hits, &hit);
        self->count++;
    }
}

static void add_hits(cast *self, uint32_t component, const ovl_volume *body)
{
    ovl_meeting meeting;
    self->target = component;
    if (self->caster.view.each_triangle)
        ovl_meet_each(&self->caster.path, body, add_hit, self);
    else if (ovl_meet(&self->caster.path, body, &meeting))
        add_hit(self, &meeting);
}

static double try_for_all(void *context, uint32_t component)
{
    cast *self = context;
    if (ovl_sees(&self->caster.view, component)) {
        ovl_volume body = ovl_volume_in(&self->caster.view, component);
        add_hits(self, component, &body);
    }
    return 1;
}

// For a mesh that is cast at each triangle of another.
static bool pair_comes_before(const void *scene, const void *a, const void *b)
{
    return ovl_hit_comes_before(scene, a, b) ||
           (!ovl_hit_comes_before(scene, b, a) &&
            ((const ovl_cast_hit *)a)->own_triangle < ((const ovl_cast_hit *)b)->own_triangle);
}

ovl_status ovl_query_all(const ovl_view *all, const ovl_cast_def *def, ovl_results hits, ovl_refusal *why)
{
    cast self;
    OVL_TRY(accept_cast(all, def, &self, why));
    OVL_TRY(ovl_check_results(why, hits));
    bool has_pairs = self.caster.view.each_triangle && self.volume.geometry &&
                     self.volume.geometry->info.kind != OVL_GEOMETRY_HULL;
    self.hits = (ovl_heap){
        hits.items, 0, hits.capacity, hits.item_size, has_pairs ? pair_comes_before : ovl_hit_comes_before,
        all->scene};
    self.count = 0;
    if (all->lone)
        add_hits(&self, 0, all->lone);
    else
        search(&self, try_for_all);
    ovl_heap_sort(&self.hits);
    if (hits.capacity > 0 && !has_pairs && ovl_finish_cast(&self.caster))
        memcpy((char *)hits.items + offsetof(ovl_hit, contact), &self.caster.first.contact,
               sizeof(ovl_contact));
    *hits.count = self.count;
    return OVL_OK;
}
