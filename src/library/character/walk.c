// The stages of a walk, in their order.
#include "character/walker.h"

enum {
    MOST_STRIDES = 2 * OVL_MAX_WALK_RADII // a long fall takes longer ones, and not more
};

#define LONGEST_FALL 4.0 // in one stride or one piece of being carried, in radii

// A surface whose normal is more downward ends a jump.
#define CEILING (-0.7)

// Any slope counts as ground up to that of 90 degrees, which would rise without end.
#define LEAST_UP (1.0 / 64)

// A character as a walk finds it.
typedef struct outset {
    const ovl_character *character;
    ovl_frame3 frame;
    double radius, half_height, stretch; // the last is its scale along its axis
    bool was_moved;                      // by something other than a walk
    bool is_grounded;                    // on the ground that its last walk found
    bool is_carried;
    ovl_vec3 carry; // in the frame
    ovl_quat turn;
} outset;

static inline void set_frame(ovl_frame3 *frame, const ovl_vec3 *centre, const ovl_quat *rotation,
                             double depth)
{
    frame->centre = *centre;
    frame->depth = depth;
    frame->is_tilted = rotation->x != 0 || rotation->y != 0;
    frame->rotation = frame->is_tilted ? *rotation : ovl_no_rotation();
    if (frame->is_tilted)
        frame->axes = ovl_make_basis(*rotation);
}

static double growth(double before, double after)
{
    return fabs(after) < fabs(before) * OVL_MAX_COORDINATE ? after / before : 1;
}

// Finds how the ground has taken the point that was under the feet.
static void find_carry(const ovl_view *all, outset *start)
{
    const ovl_ground *ground = &start->character->gait.ground;
    const ovl_transform *then = &ground->body, now = ovl_body_in(all, ground->component.index);
    bool only_shifted =
        ovl_same_rotation(now.rotation, then->rotation) && ovl_same_vector(now.scale, then->scale);
    if ((only_shifted && ovl_same_vector(now.position, then->position)) ||
        ovl_is_character(all->scene, ground->component.index) || !ovl_is_tame(now.position) ||
        !ovl_is_tame(now.scale) || !ovl_is_tame(then->scale))
        return;
    ovl_vec3 carry = ovl_sub(now.position, then->position);
    if (!only_shifted) {
        ovl_vec3 arm = ovl_sub(ovl_sub(start->frame.centre, then->position),
                               ovl_out_of_frame(&start->frame, ovl_upward(start->half_height)));
        ovl_vec3 scale = {growth(then->scale.x, now.scale.x), growth(then->scale.y, now.scale.y),
                          growth(then->scale.z, now.scale.z)};
        ovl_vec3 own = ovl_mul(ovl_rotate(ovl_conjugate(then->rotation), arm), scale);
        carry = ovl_add(carry, ovl_sub(ovl_rotate(now.rotation, own), arm));
        start->turn = ovl_normalise(ovl_compose(now.rotation, ovl_conjugate(then->rotation)));
    }
    start->is_carried = true;
    start->carry = ovl_into_frame(&start->frame, carry);
}

// Returns false if it cannot walk.
static bool set_out(const ovl_view *all, uint32_t walker, outset *start)
{
    const ovl_scene *scene = all->scene;
    const ovl_gait *gait = &(start->character = ovl_character_of(scene, walker))->gait;
    ovl_transform pose = ovl_transform_in(all, walker, OVL_POSE);
    ovl_vec3 size = ovl_has(scene, walker, OVL_HAS_NODE) ? ovl_volume_at(scene, walker, &pose).size
                                                         : scene->bodies.items[walker].size;
    start->radius = size.x;
    start->half_height = size.z;
    start->stretch = fabs(pose.scale.z);

    // Rounding leaves an attached one a hair from where it was sent.
    double hair = 1e-9 * start->radius + 0x1p-46 * ovl_taxicab_length(pose.position);
    start->was_moved = !gait->has_walked || ovl_taxicab_length(ovl_sub(pose.position, gait->position)) > hair;
    set_frame(&start->frame, start->was_moved ? &pose.position : &gait->position, &pose.rotation,
              size.z - size.x);

    ovl_component ground = gait->ground.component;
    start->is_grounded = !start->was_moved && ovl_is_component(scene, ground) &&
                         ovl_has(scene, ground.index, OVL_SOLID) &&
                         ovl_jumps_in(all, ground.index) == gait->ground.jumps;
    start->is_carried = false;
    start->carry = (ovl_vec3){0, 0, 0};
    start->turn = ovl_no_rotation();
    // Ground that has risen into it must go down without it.
    if (start->is_grounded && (gait->crusher.generation == 0 || gait->crusher.index != ground.index))
        find_carry(all, start);
    return ovl_kind_of(scene, walker) == OVL_SHAPE_CAPSULE && ovl_is_tame(size) &&
           ovl_is_tame(pose.position) && start->radius >= OVL_LEAST_RADIUS;
}

static ovl_vec3 level_move(const ovl_frame3 *frame, const ovl_walk_def *def)
{
    ovl_vec3 velocity = ovl_into_frame(frame, def->velocity);
    ovl_vec3 level = {velocity.x, velocity.y, 0};
    // In a tilted frame, a velocity straight up leaves some rounding.
    return ovl_scale(level, ovl_taxicab_length(level) > 1e-14 * fabs(velocity.z) ? def->seconds : 0);
}

// How much its half height is to grow, in the world's units. It is never less than its radius.
static double wanted_growth(const outset *start, const ovl_walk_def *def)
{
    return def->half_height > 0
               ? ovl_max(def->half_height * start->stretch, start->radius) - start->half_height
               : 0;
}

static ovl_vec3 speed_after(const ovl_character_settings *settings, ovl_vec3 flight, double seconds)
{
    flight.z = ovl_max(flight.z - settings->gravity * seconds, -settings->fall_speed);
    return flight;
}

static ovl_vec3 flight_move(const ovl_character_settings *settings, ovl_vec3 flight, double seconds)
{
    flight = speed_after(settings, flight, 0);
    return ovl_scale(ovl_add(flight, speed_after(settings, flight, seconds)), seconds / 2);
}

// How many pieces no longer than `longest` a length takes, up to a limit.
static int count_pieces(double length, double longest)
{
    return length <= longest                  ? 1
           : length >= MOST_STRIDES * longest ? MOST_STRIDES
                                              : (int)(length / longest) + 1;
}

static void be_carried(ovl_walker *self, ovl_vec3 carry, uint32_t carrier)
{
    const ovl_passage passage = {self->shape.base, ovl_add(self->shape.base, carry), carrier, false};
    const int pieces = count_pieces(ovl_length(carry), LONGEST_FALL * self->radius);
    for (int piece = 0; piece < pieces; piece++) {
        ovl_vec3 wish = ovl_scale(carry, 1.0 / pieces);
        ovl_planes planes;
        ovl_proximity met;
        double time;
        for (planes.count = 0; planes.count < OVL_MOST_TURNS &&
                               ovl_go(self, ovl_clip_motion(&planes, wish), &passage, &met, &time);) {
            planes.items[planes.count++] = (ovl_plane){met.normal, 0};
            wish = ovl_scale(wish, 1 - time);
            if (!ovl_is_gentle(self, &met))
                ovl_report_hit(self, &met, false);
        }
    }
}

// Returns how much of `growth` there was room for.
static double crouch(ovl_walker *self, double growth)
{
    ovl_proximity ceiling;
    double share = 1;
    if (growth > 0)
        ovl_cast_upright(&self->around, &self->shape, ovl_upward(2 * growth), NULL, &ceiling, &share);
    share = share == 1 || share * growth > self->around.slack ? share : 0;
    self->shape.length = ovl_max(self->shape.length + 2 * growth * share, 0);
    self->is_measured = false;
    return share;
}

// It lands on an edge only if it has been above that. Its speed says how high it has been.
static bool land(ovl_walker *self)
{
    double energy = ovl_dot(self->flight, self->flight) / 2, gravity = self->settings.gravity;
    double drop = energy < gravity * OVL_MAX_COORDINATE ? energy / gravity : OVL_MAX_COORDINATE;
    self->highest_ledge = ovl_feet_of(self) + drop + OVL_SKIN * self->radius;
    self->scrambling = false;
    return ovl_find_ground(self);
}

static void fly(ovl_walker *self, double seconds)
{
    ovl_vec3 wish = flight_move(&self->settings, self->flight, seconds);
    self->flight = speed_after(&self->settings, self->flight, seconds);
    ovl_planes planes;
    ovl_proximity met;
    double time;
    for (planes.count = 0;
         planes.count < OVL_MOST_TURNS && ovl_go(self, ovl_clip_motion(&planes, wish), NULL, &met, &time);) {
        ovl_report_hit(self, &met, false);
        if (met.normal.z > 0 && land(self)) {
            self->flight = (ovl_vec3){0, 0, 0};
            return;
        }
        planes.items[planes.count++] = (ovl_plane){met.normal, 0};
        wish = ovl_scale(wish, 1 - time);
        if (met.normal.z < CEILING) {
            self->gait->met_ceiling = true;
            wish.z = ovl_min(wish.z, 0);
            self->flight.z = ovl_min(self->flight.z, 0);
        } else {
            self->gait->met_wall = true;
        }
        // Right on top of another's head, it would balance for ever.
        if (met.is_character && ovl_flat_length(met.normal) < OVL_SKIN && self->flight.x == 0 &&
            self->flight.y == 0)
            self->flight.x = copysign(sqrt(self->settings.gravity * self->radius) / 16, met.normal.x);
    }
    self->flight = ovl_clip_motion(&planes, self->flight);
    double drift = ovl_flat_length(self->flight);
    if (drift > self->settings.fall_speed) {
        self->flight.x *= self->settings.fall_speed / drift;
        self->flight.y *= self->settings.fall_speed / drift;
    }
}

// Goes across, and then up or down, in short strides. Returns how far it went across.
static ovl_vec3 take_strides(ovl_walker *self, ovl_vec3 move, double seconds)
{
    ovl_vec3 across = {0, 0, 0};
    if (self->is_grounded && ovl_is_zero(move))
        return across;
    double speed = ovl_taxicab_length(self->flight) +
                   ovl_min(self->settings.gravity * seconds, self->settings.fall_speed);
    int strides = count_pieces(ovl_max(ovl_flat_length(move) / OVL_STRIDE, speed * seconds / LONGEST_FALL),
                               self->radius);
    double share = 1.0 / strides;
    for (int stride = 0; stride < strides; stride++) {
        ovl_vec3 from = self->shape.base;
        self->time = stride * share;
        if (!ovl_is_zero(move))
            ovl_go_across(self, ovl_scale(move, share));
        across = ovl_add(across, ovl_sub(self->shape.base, from));
        if (!self->is_grounded)
            fly(self, seconds * share);
    }
    return across;
}

static void stand_up(ovl_walker *self, const outset *start, double pushed)
{
    const ovl_gait *before = &start->character->gait;
    if (start->is_grounded) {
        ovl_vec3 base = self->shape.base;
        self->foothold = (ovl_foothold){{base.x, base.y, ovl_feet_of(self) + before->ground.foothold}, 0, 0};
        self->highest_ledge = self->foothold.point.z + self->settings.step_height + OVL_SKIN * self->radius;
        self->scrambling = before->ground.scrambling;
        ovl_keep_to_ground(self, pushed);
    } else if ((start->was_moved || before->ground.component.generation != 0) && self->flight.z <= 0) {
        self->highest_ledge = DBL_MAX;
        ovl_find_ground(self);
    }
    if (self->is_grounded)
        self->flight = (ovl_vec3){0, 0, 0};
}

static void take_off(ovl_walker *self, const ovl_walk_def *def)
{
    double speed = ovl_max(self->is_grounded ? def->jump : 0, def->rise);
    if (speed > 0) {
        self->flight.z = speed;
        self->is_grounded = false;
    }
}

// How far from its core a character that stands still may look, as it does to see whether it is on a ledge.
static double reach_at_rest(const ovl_walker *self)
{
    return self->shape.radius + 1.25 * OVL_TREAD * self->radius;
}

// Gathers what the first stride is likely to need.
static void look_ahead(ovl_walker *self, const outset *start, ovl_vec3 move, const ovl_walk_def *def)
{
    double length = ovl_flat_length(move), longest = LONGEST_FALL * self->radius;
    move = ovl_scale(move, length > longest ? longest / length / 2 : 0.5);
    ovl_vec3 carry = ovl_taxicab_length(start->carry) < longest ? start->carry : (ovl_vec3){0, 0, 0};
    ovl_box3 box = ovl_swept_core(&self->shape, carry);

    // Sliding along walls keeps it within the circle that has its move as a diameter.
    ovl_vec3 spread = {ovl_flat_length(move), ovl_flat_length(move), 0};
    box = (ovl_box3){ovl_sub(ovl_add(box.low, move), spread), ovl_add(ovl_add(box.high, move), spread)};
    ovl_vec3 flight = ovl_clamp_to_box(flight_move(&self->settings, self->flight, def->seconds),
                                       ovl_vec(longest, longest, longest));
    box = (ovl_box3){ovl_lower(box.low, ovl_add(box.low, flight)),
                     ovl_upper(box.high, ovl_add(box.high, flight))};
    if (start->is_grounded && length > 0) {
        box.low.z -= 2 * spread.x;
        box.high.z += 2 * spread.x;
    }
    ovl_gather_surroundings(&self->around, &box, reach_at_rest(self));
}

static void begin(ovl_walker *self, const ovl_view *all, ovl_walking *walking, const outset *start)
{
    const ovl_pairing *own = &all->scene->pairings.items[walking->walker];
    ovl_surroundings *around = &self->around;
    around->view = *all;
    around->walker = walking->walker;
    around->frame = &start->frame;
    around->foreseen = &walking->foreseen;
    around->per_radius = 1 / start->radius;
    around->slack = OVL_SLACK * start->radius;
    around->lookout = OVL_STRIDE * start->radius;
    around->wants_triggers = !walking->blockers_only && (own->tracked || walking->ignore_events_flags);
    around->view.channels = around->wants_triggers ? own->meets : own->blocks;
    around->view.meeting = 1U << own->channel;
    around->is_near_mover = false;
    around->room = walking->room;

    self->radius = start->radius;
    self->shape = (ovl_upright){{0, 0, 0}, 2 * start->frame.depth, (1 + OVL_SKIN) * start->radius};
    self->settings = ovl_settings_in_force(all->scene, start->character);
    self->gait = &walking->gait;
    self->ignores_events_flags = walking->ignore_events_flags;
}

static void begin_moving(ovl_walker *self, const outset *start, ovl_hits *found)
{
    // A slope that is built to the limit in floats is still ground.
    self->least_up = ovl_max(start->character->least_up - 1e-5, LEAST_UP);
    self->most_rise = sqrt(1 - self->least_up * self->least_up) / self->least_up;
    self->time = 0;
    self->flight = ovl_into_frame(&start->frame, self->gait->flight);
    self->is_grounded = self->scrambling = self->is_measured = self->has_tried_to_move = false;
    self->foothold = (ovl_foothold){{0, 0, 0}, 0, 0}; // in the air it is read, though it decides nothing
    self->touches = found;
    self->first_touch = found->count;
    self->around.room->hits.count = 0;
    self->gait->met_wall = self->gait->met_ceiling = false;
    if (start->was_moved)
        self->gait->crusher = (ovl_component){0, 0};
}

static ovl_ground ground_under(const ovl_walker *self)
{
    const ovl_view *view = &self->around.view;
    uint32_t component = self->ground.component;
    return (ovl_ground){ovl_component_handle(view->scene, component),
                        self->ground.triangle,
                        ovl_jumps_in(view, component),
                        ovl_body_in(view, component),
                        ovl_out_of_frame(self->around.frame, self->ground.normal),
                        self->foothold.point.z - ovl_feet_of(self),
                        self->scrambling,
                        self->ground.on_face};
}

static void finish(const ovl_walker *self, const outset *start, ovl_vec3 across, double seconds)
{
    const ovl_frame3 *frame = &start->frame;
    const ovl_vec3 limit = {OVL_MAX_COORDINATE, OVL_MAX_COORDINATE, OVL_MAX_COORDINATE};
    ovl_gait *gait = self->gait;
    ovl_vec3 shift = ovl_add(self->shape.base, ovl_upward(self->shape.length / 2 - frame->depth));
    gait->position = ovl_clamp_to_box(ovl_add(frame->centre, ovl_out_of_frame(frame, shift)), limit);
    gait->flight = ovl_out_of_frame(frame, self->flight);
    gait->ground = self->is_grounded ? ground_under(self) : (ovl_ground){.triangle = 0};
    gait->has_walked = true;
    gait->is_near_mover = self->around.is_near_mover;
    double rate = seconds > 1 / OVL_MAX_COORDINATE ? 1 / seconds : 0;
    gait->velocity = ovl_out_of_frame(frame, ovl_advance(self->flight, across, rate));
    gait->ground_velocity = ovl_out_of_frame(frame, ovl_scale(start->carry, rate));
    gait->ground_turn = start->turn;
}

// Of all that standing still depends on.
static uint64_t hash_rest(ovl_walker *self)
{
    const ovl_frame3 *frame = self->around.frame;
    const double numbers[] = {frame->rotation.x,         frame->rotation.y, frame->rotation.z,
                              frame->rotation.w,         frame->depth,      self->radius,
                              self->settings.step_height};
    uint64_t seed = 0;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        seed = (seed ^ seed >> 29) * 0x9E3779B97F4A7C15U + ovl_bits_of(numbers[i]);
    ovl_box3 box = ovl_swept_core(&self->shape, (ovl_vec3){0, 0, 0});
    return ovl_hash_surroundings(&self->around, &box, reach_at_rest(self), seed);
}

// Whether a walk that stood still has left all that the next one reads as it was.
static bool is_at_rest(const ovl_walker *self, const ovl_gait *before)
{
    const ovl_gait *after = self->gait;
    return self->is_grounded && !self->has_tried_to_move && !after->crushed && !before->crushed &&
           !before->ground.scrambling && after->ground.component.index == before->ground.component.index &&
           after->ground.foothold == before->ground.foothold;
}

ovl_contacts ovl_take_walk(const ovl_view *all, ovl_walking *walking, ovl_hits *found)
{
    const ovl_walk_def *def = walking->def;
    ovl_contacts contacts = {.array = found, .first = found->count};
    outset start;
    bool can_walk = set_out(all, walking->walker, &start);
    const ovl_gait *before = &start.character->gait;
    walking->gait = *before;
    walking->half_height = 0;
    if (!can_walk) {
        walking->gait = (ovl_gait){.position = start.frame.centre, .ground_turn = ovl_no_rotation()};
        return contacts;
    }
    ovl_walker self;
    begin(&self, all, walking, &start);
    ovl_vec3 move = level_move(&start.frame, def);
    double growth = wanted_growth(&start, def);
    bool stands_still = start.is_grounded && !start.is_carried && ovl_is_zero(move) && growth == 0 &&
                        def->jump + def->rise == 0;
    uint64_t rest = stands_still ? hash_rest(&self) : 0;
    if (stands_still && rest == before->rest)
        return contacts;

    begin_moving(&self, &start, found);
    look_ahead(&self, &start, move, def);
    if (start.is_carried)
        be_carried(&self, start.carry, before->ground.component.index);
    ovl_vec3 carried_to = self.shape.base;
    ovl_push_out(&self);
    double share = growth != 0 ? crouch(&self, growth) : 0;
    bool walks_on = start.is_grounded && !start.is_carried && !self.has_tried_to_move && growth == 0 &&
                    !ovl_is_zero(move) && def->jump + def->rise == 0;
    if (!walks_on || !ovl_resume_ground(&self, &before->ground))
        stand_up(&self, &start, ovl_flat_length(ovl_sub(self.shape.base, carried_to)));
    take_off(&self, def);
    ovl_vec3 across = take_strides(&self, move, def->seconds);
    finish(&self, &start, across, def->seconds);

    walking->gait.rest = stands_still && is_at_rest(&self, before) ? rest : 0;
    if (share > 0) {
        bool is_as_asked = share == 1 && def->half_height * start.stretch >= start.radius;
        // One that rounding left wider than it is tall would need a node, which no turn may make.
        double reached = ovl_max(start.half_height + share * growth, start.radius);
        walking->half_height = is_as_asked ? def->half_height : reached / start.stretch;
        walking->radius = ovl_crouched_radius(ovl_shape_of(all->scene, walking->walker),
                                              ovl_transform_in(all, walking->walker, OVL_POSE).scale);
    }
    contacts.touch_count = found->count - contacts.first;
    if (walking->room->hits.count > 0 &&
        OVL_APPEND(all->scene->memory, *found, walking->room->hits.items, walking->room->hits.count))
        contacts.hit_count = walking->room->hits.count;
    return contacts;
}

ovl_extent ovl_guess_walk(const ovl_view *all, uint32_t walker, const ovl_walk_def *def)
{
    outset start;
    set_out(all, walker, &start);
    const ovl_gait *gait = &start.character->gait;
    const ovl_character_settings settings = ovl_settings_in_force(all->scene, start.character);
    ovl_vec3 half_way = ovl_scale(level_move(&start.frame, def), 0.5),
             flight = ovl_into_frame(&start.frame, gait->flight);
    double push =
        (start.was_moved || gait->crushed || gait->is_near_mover ? OVL_MOST_PUSH : OVL_STRIDE) * start.radius;
    double speed =
        ovl_max(ovl_max(def->jump, def->rise), ovl_taxicab_length(flight)) + settings.gravity * def->seconds;
    double length = 2 * ovl_flat_length(half_way), growth = 2 * fabs(wanted_growth(&start, def));

    // A slope turns a fall aside by at most half of it.
    double across =
        push + length / 2 + (ovl_flat_length(flight) + (start.is_grounded ? 0 : speed / 2)) * def->seconds;
    double up = push + speed * def->seconds + (length > 0 ? settings.step_height + length : 0) +
                (start.was_moved ? start.half_height : 0);
    ovl_vec3 reach = ovl_reach_in_world(&start.frame, ovl_grow((ovl_vec3){across, across, up}, growth));
    ovl_vec3 centre =
        ovl_add(start.frame.centre, ovl_out_of_frame(&start.frame, ovl_add(start.carry, half_way)));
    return (ovl_extent){centre, ovl_grow(reach, 0x1p-44 * ovl_taxicab_length(centre))};
}

bool ovl_is_walk_in_reach(const ovl_scene *scene, uint32_t walker, const ovl_walk_def *def)
{
    double most = OVL_MAX_WALK_RADII * scene->bodies.items[walker].size.x;
    if ((ovl_taxicab_length(def->velocity) + def->jump + def->rise) * def->seconds <= most)
        return true;
    const ovl_transform pose = ovl_transform_of(scene, walker, OVL_POSE);
    ovl_frame3 frame;
    set_frame(&frame, &pose.position, &pose.rotation, 0);
    return ovl_flat_length(level_move(&frame, def)) <= most &&
           ovl_max(def->jump, def->rise) * def->seconds <= most;
}
