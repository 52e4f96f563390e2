#include "game.h"

#include <stdlib.h>

#define TRY(call)                  \
    do {                           \
        ovl_status tried = (call); \
        if (tried != OVL_OK)       \
            return tried;          \
    } while (0)

enum {
    HITBOX_CHANNEL = OVL_CHANNEL_FIRST_FREE,
    GRENADE_CHANNEL,
    ZONE_CHANNEL,
    RANGE = 5000,
    GRENADE_SPEED = 2400
};

bool open_game(game *self, ovl_world *world, size_t yard_count)
{
    size_t count = yard_count * YARD_PLAYERS;
    *self = (game){.world = world,
                   .yard_count = yard_count,
                   .player_count = count,
                   .players = calloc(count, sizeof(player)),
                   .yards = calloc(yard_count, sizeof(yard)),
                   .shots = calloc(count, sizeof(shot)),
                   .errands = calloc(yard_count * YARD_CRATES, sizeof(errand))};
    return self->players && self->yards && self->shots && self->errands;
}

void close_game(game *self)
{
    free(self->players);
    free(self->yards);
    free(self->shots);
    free(self->errands);
}

// ---- The level ----

// It has these responses to pawns and to the level, and ignores the rest.
static ovl_component_def thing(ovl_shape shape, uint8_t channel, ovl_response pawns, ovl_response level)
{
    ovl_component_def def = ovl_default_component_def();
    def.shape = shape;
    def.filter.channel = channel;
    memset(def.filter.responses, OVL_IGNORE, sizeof def.filter.responses);
    def.filter.responses[OVL_CHANNEL_PAWN] = (uint8_t)pawns;
    def.filter.responses[OVL_CHANNEL_WORLD_STATIC] = (uint8_t)level;
    return def;
}

static ovl_component_def blocker(ovl_shape shape)
{
    ovl_component_def def = thing(shape, OVL_CHANNEL_WORLD_STATIC, OVL_BLOCK, OVL_IGNORE);
    def.filter.responses[GRENADE_CHANNEL] = OVL_BLOCK;
    def.filter.events = false;
    return def;
}

// Makes a component for each of the first errands, and leaves its handle there.
static ovl_status create_errands(game *self, ovl_component_def shared, size_t count)
{
    ovl_bulk_component_def def = ovl_default_bulk_component_def();
    def.count = count;
    def.shared = &shared;
    def.positions = &self->errands->position;
    def.user_data = &self->errands->user_data;
    def.components = &self->errands->component;
    def.position_stride = def.user_data_stride = def.component_stride = sizeof(errand);
    return ovl_create_components(self->world, &def, NULL);
}

static ovl_status place(game *self, ovl_component_def def, ovl_vec3 position, uint64_t user_data,
                        ovl_component *made)
{
    def.transform.position = position;
    def.user_data = user_data;
    return ovl_create_component(self->world, &def, made);
}

static ovl_status build_yard(game *self, size_t i)
{
    const double middle = YARD_SIDE / 2.0;
    yard *own = &self->yards[i];
    TRY(place(self, blocker(ovl_box(middle, middle, 50)), in_yard(i, middle, middle, -50), tag(SCENERY, i),
              NULL));
    TRY(place(self, blocker(ovl_box(150, 150, 10)), in_yard(i, LIFT_X, LANE_Y, 10), tag(LIFT, i),
              &own->lift));
    TRY(place(self, blocker(ovl_box(10, 150, 150)), in_yard(i, DOOR_X, LANE_Y, 150), tag(DOOR, i),
              &own->door));
    return place(self, thing(ovl_box(600, 600, 200), ZONE_CHANNEL, OVL_OVERLAP, OVL_IGNORE),
                 in_yard(i, middle, 1700, 200), tag(ZONE, i), &own->zone);
}

// The capsule walks and carries the skeleton. Hitboxes meet nothing: they are there for shots to find.
static ovl_status spawn_player(game *self, size_t i, ovl_vec3 position)
{
    ovl_transform bones[BONES];
    for (int bone = 0; bone < BONES; bone++)
        bones[bone] = ovl_identity();
    ovl_component_def capsule = thing(ovl_capsule(40, 90), OVL_CHANNEL_PAWN, OVL_BLOCK, OVL_BLOCK);
    capsule.filter.responses[GRENADE_CHANNEL] = capsule.filter.responses[ZONE_CHANNEL] = OVL_OVERLAP;
    capsule.bones = bones;
    capsule.bone_count = BONES;
    ovl_actor_def actor = ovl_default_actor_def();
    actor.user_data = tag(PLAYER, i);
    player *own = &self->players[i];
    TRY(ovl_create_actor(self->world, &actor, &own->actor));
    capsule.actor = own->actor;
    own->position = position;
    TRY(place(self, capsule, position, tag(PLAYER, i), &own->body));

    ovl_component_def hitbox = thing(ovl_capsule(10, 22), HITBOX_CHANNEL, OVL_IGNORE, OVL_IGNORE);
    hitbox.filter.events = false;
    hitbox.actor = own->actor;
    for (hitbox.socket = 0; hitbox.socket < BONES; hitbox.socket++)
        TRY(place(self, hitbox, ovl_vec(0, 0, 0), tag(HITBOX, i * BONES + (size_t)hitbox.socket), NULL));
    return ovl_set_character(self->world, own->body, NULL);
}

ovl_status build_level(game *self)
{
    size_t crates = self->yard_count * YARD_CRATES;
    for (size_t i = 0; i < crates; i++) {
        ovl_vec3 position =
            in_yard(i / YARD_CRATES, (double)(100 + i * 1567 % 3800), (double)(1300 + i * 941 % 2600), 20);
        self->errands[i] = (errand){.position = position, .user_data = tag(SCENERY, self->yard_count + i)};
    }
    TRY(create_errands(self, blocker(ovl_box(30, 30, 20)), crates));
    for (size_t i = 0; i < self->yard_count; i++)
        TRY(build_yard(self, i));

    // In each yard, one starts on the lift and one at the door.
    for (size_t i = 0; i < self->player_count; i++) {
        size_t seat = i % YARD_PLAYERS;
        double x = seat == 0 ? LIFT_X : seat == 1 ? DOOR_X - 100 : 190 * (double)seat;
        TRY(spawn_player(self, i, in_yard(i / YARD_PLAYERS, x, seat < 2 ? LANE_Y : 1000, 115)));
    }
    return ovl_set_history(self->world, HISTORY);
}

// ---- Before the step ----

static ovl_vec3 along(ovl_vec3 start, ovl_vec3 direction, double distance)
{
    return ovl_vec(start.x + distance * direction.x, start.y + distance * direction.y,
                   start.z + distance * direction.z);
}

// A client chooses its time, so one that the world does not remember becomes the latest that it does.
static ovl_instant trusted(const ovl_world *world, ovl_instant seen)
{
    int64_t last = ovl_frame(world) - 1;
    bool is_sound = seen.frame > last - ovl_remembered_frames(world) && seen.frame < last &&
                    seen.fraction >= 0 && seen.fraction < 1;
    return is_sound ? seen : (ovl_instant){last, 0};
}

static ovl_status judge_shots(game *self, const command *commands)
{
    self->shot_count = 0;
    if (ovl_remembered_frames(self->world) == 0) // nobody has seen anything yet
        return OVL_OK;
    for (size_t i = 0; i < self->player_count; i++) {
        const player *own = &self->players[i];
        if (commands[i].shoots)
            self->shots[self->shot_count++] = (shot){.start = own->position,
                                                     .goal = along(own->position, commands[i].aim, RANGE),
                                                     .shooter = own->actor,
                                                     .seen = trusted(self->world, commands[i].seen)};
    }
    ovl_query_filter filter = ovl_default_query_filter();
    filter.channels = 1U << OVL_CHANNEL_WORLD_STATIC | 1U << HITBOX_CHANNEL;
    ovl_bulk_ray_def rays = ovl_default_bulk_ray_def();
    rays.count = self->shot_count;
    rays.starts = &self->shots->start;
    rays.goals = &self->shots->goal;
    rays.views =
        (ovl_bulk_views){&filter, &self->shots->shooter, sizeof(shot), &self->shots->seen, sizeof(shot)};
    rays.hits = &self->shots->hit;
    rays.start_stride = rays.goal_stride = rays.hit_stride = sizeof(shot);
    TRY(ovl_cast_rays(self->world, &rays, NULL));
    for (size_t i = 0; i < self->shot_count; i++)
        if (role_of(self->shots[i].hit.user_data) == HITBOX)
            self->players[number_of(self->shots[i].hit.user_data) / BONES].wounds++;
    return OVL_OK;
}

static ovl_status move_errands(game *self, size_t count, bool sweep)
{
    ovl_bulk_move_def moves = ovl_default_bulk_move_def();
    moves.count = count;
    moves.components = &self->errands->component;
    moves.positions = &self->errands->position;
    moves.component_stride = moves.position_stride = sizeof(errand);
    moves.sweep = sweep;
    return ovl_queue_moves(self->world, &moves, NULL);
}

// Plain moves come before the walks, so a lift carries its riders and a door pushes whoever is in its way.
static ovl_status move_machines(game *self)
{
    double stroke =
        5 * (double)(TICK_RATE - llabs(ovl_frame(self->world) % (2 * (int64_t)TICK_RATE) - TICK_RATE));
    for (size_t i = 0; i < self->yard_count; i++) {
        self->errands[2 * i] = (errand){self->yards[i].lift, in_yard(i, LIFT_X, LANE_Y, 10 + stroke), 0};
        self->errands[2 * i + 1] = (errand){self->yards[i].door, in_yard(i, DOOR_X, LANE_Y - stroke, 150), 0};
    }
    return move_errands(self, 2 * self->yard_count, false);
}

static ovl_status move_grenades(game *self)
{
    size_t count = 0;
    for (player *own = self->players; own < self->players + self->player_count; own++) {
        if (own->grenade.generation == 0)
            continue;
        own->grenade_step.z -= 980.0 / (TICK_RATE * TICK_RATE);
        own->grenade_position = along(own->grenade_position, own->grenade_step, 1);
        self->errands[count++] = (errand){own->grenade, own->grenade_position, 0};
    }
    return move_errands(self, count, true);
}

// The library reads the players and their commands where they lie.
static ovl_status move_players(game *self, const command *commands)
{
    ovl_bulk_walk_def walks = ovl_default_bulk_walk_def();
    ovl_bulk_move_def turns = ovl_default_bulk_move_def();
    ovl_bulk_pose_def poses = ovl_default_bulk_pose_def();
    walks.number_type = turns.number_type = poses.number_type = OVL_FLOAT;
    walks.count = turns.count = poses.count = self->player_count;
    walks.components = turns.components = poses.components = &self->players->body;
    walks.component_stride = turns.component_stride = poses.component_stride = sizeof(player);

    walks.seconds = 1.0 / TICK_RATE;
    walks.velocities = commands->velocity;
    walks.jumps = &commands->jump;
    turns.rotations = commands->facing;
    walks.velocity_stride = walks.jump_stride = turns.rotation_stride = sizeof *commands;

    poses.bone_count = BONES;
    poses.positions = commands->bones->position;
    poses.rotations = commands->bones->rotation;
    poses.position_stride = poses.rotation_stride = sizeof *commands->bones;
    poses.position_row_stride = poses.rotation_row_stride = sizeof *commands;
    TRY(ovl_queue_walks(self->world, &walks, NULL));
    TRY(ovl_queue_moves(self->world, &turns, NULL));
    return ovl_queue_poses(self->world, &poses, NULL);
}

ovl_status begin_tick(game *self, const command *commands)
{
    TRY(judge_shots(self, commands));
    TRY(move_machines(self));
    TRY(move_grenades(self));
    return move_players(self, commands);
}

// ---- After it ----

// Either side of an event may be the one that matters, so this is called both ways round.
static void hear(game *self, ovl_event_kind kind, ovl_side side, ovl_side other, size_t *spent)
{
    uint32_t number = number_of(side.user_data), who = number_of(other.user_data);
    if (role_of(side.user_data) == ZONE && (kind == OVL_EVENT_BEGIN || kind == OVL_EVENT_END)) {
        int32_t change = kind == OVL_EVENT_BEGIN ? 1 : -1;
        self->yards[number].occupants += change;
        self->yards[number].advantage += who % 2 ? -change : change;
    }
    if (role_of(side.user_data) == GRENADE && (kind == OVL_EVENT_BEGIN || kind == OVL_EVENT_HIT) &&
        self->players[number].grenade.generation != 0) {
        if (kind == OVL_EVENT_BEGIN)
            self->players[who].blasts++;
        self->errands[(*spent)++].component = side.component;
        self->players[number].grenade = (ovl_component){0, 0};
    }
}

static ovl_status hear_events(game *self)
{
    ovl_events events = ovl_step_events(self->world);
    size_t spent = 0;
    for (size_t i = 0; i < events.count; i++) {
        const ovl_event *event = &events.items[i];
        hear(self, (ovl_event_kind)event->kind, event->self, event->other, &spent);
        hear(self, (ovl_event_kind)event->kind, event->other, event->self, &spent);
    }
    for (size_t i = 0; i < self->player_count; i++) {
        player *own = &self->players[i];
        if (own->grenade.generation != 0 && own->grenade_position.z < 0) { // it has left the level
            self->errands[spent++].component = own->grenade;
            own->grenade = (ovl_component){0, 0};
        }
    }
    return ovl_destroy_components(self->world, &self->errands->component, spent, sizeof(errand), NULL);
}

// A grenade starts clear of its thrower. If it starts in someone else, that begin opens the next step's
// events.
static ovl_status throw_grenades(game *self, const command *commands)
{
    size_t count = 0;
    for (size_t i = 0; i < self->player_count; i++) {
        player *own = &self->players[i];
        if (!commands[i].throws || own->grenade.generation != 0)
            continue;
        own->grenade_position = along(own->position, commands[i].aim, 110);
        own->grenade_step = along(ovl_vec(0, 0, 0), commands[i].aim, (double)GRENADE_SPEED / TICK_RATE);
        self->errands[count++] = (errand){.position = own->grenade_position, .user_data = tag(GRENADE, i)};
    }
    TRY(create_errands(self, thing(ovl_sphere(8), GRENADE_CHANNEL, OVL_OVERLAP, OVL_BLOCK), count));
    for (size_t i = 0; i < count; i++)
        self->players[number_of(self->errands[i].user_data)].grenade = self->errands[i].component;
    return OVL_OK;
}

ovl_status end_tick(game *self, const command *commands)
{
    ovl_bulk_transform_def read = ovl_default_bulk_transform_def();
    read.count = self->player_count;
    read.components = &self->players->body;
    read.positions = &self->players->position;
    read.component_stride = read.position_stride = sizeof(player);
    TRY(ovl_get_transforms(self->world, &read, NULL));
    TRY(hear_events(self));
    for (yard *own = self->yards; own < self->yards + self->yard_count; own++)
        own->points += (own->advantage > 0) - (own->advantage < 0);
    return throw_grenades(self, commands);
}
