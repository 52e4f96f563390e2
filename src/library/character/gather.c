// Finds the components near a character, and takes them apart into obstacles.
#include "character/surroundings.h"

#include "base/mix.h"
#include "mesh/geometry.h"
#include "scene/characters.h"
#include "scene/links.h"

// A component's own space, as the character's frame sees it.
typedef struct placement {
    ovl_basis axes; // unit
    ovl_vec3 origin, scale;
    bool only_shifts; // and scales
    bool is_vast;
} placement;

static inline void place_in(placement *self, const ovl_surroundings *around, const ovl_volume *volume)
{
    const ovl_frame3 *frame = around->frame;
    self->axes = ovl_make_basis(volume->rotation);
    if (frame->is_tilted)
        self->axes = (ovl_basis){ovl_into_frame(frame, self->axes.x), ovl_into_frame(frame, self->axes.y),
                                 ovl_into_frame(frame, self->axes.z)};
    self->origin = ovl_into_frame(frame, ovl_sub(volume->position, frame->centre));
    self->origin.z += frame->depth;
    self->scale = volume->size;
    self->only_shifts = !frame->is_tilted && ovl_is_unrotated(volume->rotation);
    double size = ovl_taxicab_length(volume->size);
    if (volume->geometry)
        size *= ovl_largest(ovl_upper(ovl_negate(volume->geometry->info.low), volume->geometry->info.high));
    self->is_vast = (ovl_taxicab_length(self->origin) + size) * around->per_radius > OVL_SIEVE_RANGE;
}

static inline ovl_vec3 turned(const placement *place, ovl_vec3 direction)
{
    return place->only_shifts ? direction : ovl_out_of_basis(&place->axes, direction);
}

static inline ovl_vec3 placed(const placement *place, ovl_vec3 point)
{
    return ovl_add(place->origin, turned(place, ovl_mul(point, place->scale)));
}

// There must be room for it. It counts only once the caller has added it.
static inline ovl_obstacle *draft_obstacle(ovl_surroundings *self, ovl_obstacle_kind kind, uint32_t component,
                                           const placement *place)
{
    ovl_obstacle *obstacle = &self->room->obstacles.items[self->room->obstacles.count];
    obstacle->kind = kind;
    obstacle->component = component;
    obstacle->triangle = OVL_NO_TRIANGLE;
    obstacle->is_character = false;
    obstacle->is_vast = place->is_vast;
    return obstacle;
}

// Adds a drafted obstacle that is not a triangle, and returns true, unless it is out of reach.
static inline bool add_within(ovl_surroundings *self, ovl_obstacle *obstacle, ovl_vec3 low, ovl_vec3 high)
{
    obstacle->outline[0] = low;
    obstacle->outline[1] = obstacle->outline[2] = high;
    ovl_vec3 gap = ovl_upper(ovl_sub(low, self->gathered.high), ovl_sub(self->gathered.low, high));
    gap = ovl_upper(gap, (ovl_vec3){0, 0, 0});
    bool is_in_reach = ovl_dot(gap, gap) <= self->reach * self->reach;
    self->room->obstacles.count += is_in_reach;
    return is_in_reach;
}

static void add_round(ovl_surroundings *self, uint32_t component, const placement *place)
{
    ovl_obstacle *obstacle = draft_obstacle(self, OVL_OBSTACLE_ROUND, component, place);
    double radius = obstacle->round.radius = place->scale.x;
    ovl_vec3 half = ovl_scale(place->axes.z, place->scale.z - radius);
    ovl_vec3 a = obstacle->round.ends[0] = ovl_sub(place->origin, half);
    ovl_vec3 b = obstacle->round.ends[1] = ovl_add(place->origin, half);
    obstacle->is_character = ovl_is_character(self->view.scene, component);
    add_within(self, obstacle, ovl_grow(ovl_lower(a, b), -radius), ovl_grow(ovl_upper(a, b), radius));
}

// Its corners and faces may yet move in memory, so it is pointed at them later.
static void add_polytope(ovl_surroundings *self, uint32_t component, const placement *place,
                         const ovl_polytope *form)
{
    ovl_walk_room *room = self->room;
    ovl_memory *memory = self->view.scene->memory;
    ovl_obstacle *obstacle = draft_obstacle(self, OVL_OBSTACLE_POLYTOPE, component, place);
    if (!OVL_RESERVE_MORE(memory, room->corners, form->corner_count) ||
        !OVL_RESERVE_MORE(memory, room->faces, form->face_count + 1))
        return;
    ovl_vec3 *corners = room->corners.items + room->corners.count;
    ovl_box3 bounds = {{DBL_MAX, DBL_MAX, DBL_MAX}, {-DBL_MAX, -DBL_MAX, -DBL_MAX}};
    for (uint32_t i = 0; i < form->corner_count; i++) {
        corners[i] = placed(place, form->corners[i]);
        bounds = (ovl_box3){ovl_lower(bounds.low, corners[i]), ovl_upper(bounds.high, corners[i])};
    }
    if (!add_within(self, obstacle, bounds.low, bounds.high))
        return;
    bool is_scaled = !ovl_is_unit_scale(place->scale);
    for (uint32_t i = 0; i < form->face_count; i++) {
        const ovl_face *face = &form->faces[i];
        ovl_vec3 normal = face->normal;
        if (form == &ovl_cube)
            normal = ovl_smallest(place->scale) > 0 ? normal : ovl_scaled_normal(normal, place->scale);
        else if (is_scaled)
            normal = ovl_scaled_normal(normal, place->scale);
        normal = turned(place, normal);
        room->faces.items[room->faces.count++] =
            (ovl_plane){normal, ovl_dot(normal, corners[form->rings[face->first]])};
    }
    obstacle->solid.form = form;
    room->corners.count += form->corner_count;
}

static void point_at_polytopes(const ovl_walk_room *room)
{
    size_t corner = 0, face = 0;
    for (ovl_obstacle *at = room->obstacles.items; corner < room->corners.count; at++) {
        if (at->kind != OVL_OBSTACLE_POLYTOPE)
            continue;
        at->solid.corners = room->corners.items + corner;
        at->solid.faces = room->faces.items + face;
        corner += at->solid.form->corner_count;
        face += at->solid.form->face_count;
    }
}

typedef struct mesh_visit {
    ovl_surroundings *self;
    uint32_t component;
    const ovl_geometry *mesh;
    const placement *place;
} mesh_visit;

static void add_triangles(void *context, const uint32_t *triangles, size_t count)
{
    const mesh_visit *visit = context;
    ovl_walk_room *room = visit->self->room;
    if (!OVL_RESERVE_MORE(visit->self->view.scene->memory, room->obstacles, count))
        return;
    const placement place = *visit->place;
    for (size_t i = 0; i < count; i++, room->obstacles.count++) {
        ovl_obstacle *obstacle = draft_obstacle(visit->self, OVL_OBSTACLE_TRIANGLE, visit->component, &place);
        obstacle->triangle = triangles[i];
        uint32_t corners[3];
        ovl_indices_of(visit->mesh, triangles[i], corners);
        for (int corner = 0; corner < 3; corner++)
            obstacle->outline[corner] = placed(&place, ovl_point_of(visit->mesh, corners[corner]));
    }
}

static inline ovl_extent extent_of_box(const ovl_box3 *box)
{
    return (ovl_extent){ovl_scale(ovl_add(box->low, box->high), 0.5),
                        ovl_scale(ovl_sub(box->high, box->low), 0.5)};
}

static void add_mesh(ovl_surroundings *self, uint32_t component, const placement *place,
                     const ovl_geometry *mesh)
{
    ovl_extent box = extent_of_box(&self->gathered);
    ovl_basis spread = {ovl_abs(place->axes.x), ovl_abs(place->axes.y), ovl_abs(place->axes.z)};
    ovl_gather_from_bvh(
        &(ovl_bvh_search){.mesh = mesh,
                          .scale = place->scale,
                          .block = {ovl_into_basis(&place->axes, ovl_sub(box.centre, place->origin)),
                                    ovl_into_basis(&spread, box.reach)},
                          .by_distance = true,
                          .limit = &self->reach,
                          .context = &(mesh_visit){self, component, mesh, place}},
        add_triangles);
}

static inline ovl_response response_to(const ovl_surroundings *self, uint32_t other)
{
    const ovl_scene *scene = self->view.scene;
    return ovl_actor_of(scene, other) == ovl_actor_of(scene, self->walker)
               ? OVL_IGNORE
               : ovl_response_between(scene, self->walker, other);
}

// Candidates are for the whole of a turn's region, so many are not near. A mesh soon shows that for itself.
static inline bool is_out_of_reach(const ovl_surroundings *self, const ovl_volume *volume)
{
    if (volume->geometry && volume->geometry->info.kind != OVL_GEOMETRY_HULL)
        return false;
    ovl_extent extent = ovl_extent_of(volume);
    ovl_vec3 apart = ovl_add(ovl_sub(volume->position, self->searched.centre), extent.centre);
    return ovl_largest(
               ovl_sub(ovl_abs(apart), ovl_scale(ovl_add(extent.reach, self->searched.reach), 1 + 1e-9))) > 0;
}

static double add_component(void *context, uint32_t component)
{
    ovl_surroundings *self = context;
    const ovl_scene *scene = self->view.scene;
    ovl_response response = response_to(self, component);
    if (response == OVL_OVERLAP && self->wants_triggers && !ovl_are_linked(scene, self->walker, component))
        OVL_PUSH(scene->memory, self->room->triggers, component);
    if (response != OVL_BLOCK)
        return 1;
    ovl_volume volume = ovl_volume_in(&self->view, component);
    if (!ovl_is_tame(volume.position) || !ovl_is_tame(volume.size) || ovl_is_in_vain(&self->view) ||
        is_out_of_reach(self, &volume) || !OVL_RESERVE_MORE(scene->memory, self->room->obstacles, 1))
        return 1;
    self->is_near_mover |=
        !ovl_is_character(scene, component) && ovl_broadphase_is_moving(self->view.index, component);
    placement place;
    place_in(&place, self, &volume);
    if (volume.kind == OVL_SHAPE_BOX)
        add_polytope(self, component, &place, &ovl_cube);
    else if (volume.kind != OVL_SHAPE_GEOMETRY)
        add_round(self, component, &place);
    else if (volume.geometry->info.kind == OVL_GEOMETRY_HULL)
        add_polytope(self, component, &place, &volume.geometry->hull.polytope);
    else
        add_mesh(self, component, &place, volume.geometry);
    return 1;
}

static void search_box(ovl_surroundings *self, const ovl_box3 *box, double reach, ovl_visitor *visit,
                       void *context)
{
    if (!ovl_has(self->view.scene, self->walker, OVL_SOLID))
        return;
    ovl_extent extent = extent_of_box(box);
    ovl_vec3 centre = ovl_point_in_world(self->frame, extent.centre);
    self->searched.centre = centre;
    self->searched.reach =
        ovl_grow(ovl_reach_in_world(self->frame, extent.reach), reach + 0x1p-48 * ovl_taxicab_length(centre));
    ovl_search_box_in_view(&self->view, &self->searched, self->foreseen, visit, context);
}

void ovl_gather_surroundings(ovl_surroundings *self, const ovl_box3 *box, double reach)
{
    ovl_walk_room *room = self->room;
    room->obstacles.count = room->corners.count = room->faces.count = room->triggers.count = 0;
    self->gathered = *box;
    self->reach = reach;
    search_box(self, box, reach, add_component, self);
    point_at_polytopes(room);
    size_t count = room->obstacles.count;
    if (ovl_is_in_vain(&self->view) ||
        !OVL_RESERVE(self->view.scene->memory, room->sieves, (count + 3) / 4)) {
        room->obstacles.count = room->triggers.count = 0;
        self->reach = 1e100; // so that the rest of the walk takes no time
        return;
    }
    for (size_t i = 0; i < count; i += 4)
        ovl_make_sieve(&room->sieves.items[i / 4], room->obstacles.items + i, count - i, self->per_radius);
}

typedef struct hashing {
    const ovl_surroundings *surroundings;
    uint64_t sum; // so that the order does not matter
} hashing;

static inline void mix_vector(uint64_t *hash, ovl_vec3 v)
{
    ovl_mix(hash, ovl_bits_of(v.x));
    ovl_mix(hash, ovl_bits_of(v.y));
    ovl_mix(hash, ovl_bits_of(v.z));
}

// Three hashes run side by side, which is quicker than one.
static uint64_t hash_component(const ovl_view *view, uint32_t component, const ovl_volume *volume)
{
    const ovl_scene *scene = view->scene;
    uint64_t place = (uint64_t)scene->states.items[component].generation << 32 | component;
    uint64_t turn = (uint64_t)ovl_jumps_in(view, component) << 32 | volume->kind << 1 |
                    ovl_is_character(scene, component);
    uint64_t shape = volume->geometry ? volume->geometry->info.hash : 1;
    ovl_mix(&place, 0);
    ovl_mix(&turn, 0);
    mix_vector(&place, volume->position);
    mix_vector(&turn, (ovl_vec3){volume->rotation.x, volume->rotation.y, volume->rotation.z});
    mix_vector(&shape, volume->size);
    ovl_mix(&shape, ovl_bits_of(volume->rotation.w));
    ovl_mix(&place, turn);
    ovl_mix(&place, shape);
    return place;
}

static double add_to_hash(void *context, uint32_t component)
{
    hashing *self = context;
    const ovl_view *view = &self->surroundings->view;
    if (response_to(self->surroundings, component) == OVL_BLOCK) {
        ovl_volume volume = ovl_volume_in(view, component);
        if (!ovl_is_tame(volume.position) || !ovl_is_tame(volume.size) ||
            !is_out_of_reach(self->surroundings, &volume))
            self->sum += hash_component(view, component, &volume);
    }
    return 1;
}

uint64_t ovl_hash_surroundings(ovl_surroundings *self, const ovl_box3 *box, double reach, uint64_t seed)
{
    hashing job = {self, seed};
    search_box(self, box, reach, add_to_hash, &job);
    return job.sum | 1;
}

void ovl_free_walk_room(ovl_walk_room *room, ovl_memory *memory)
{
    ovl_array *arrays[] = {&room->obstacles.raw, &room->sieves.raw,   &room->corners.raw,
                           &room->faces.raw,     &room->triggers.raw, &room->hits.raw};
    for (size_t i = 0; i < sizeof arrays / sizeof(ovl_array *); i++)
        ovl_array_free(memory, arrays[i]);
}
