// Random characters, their walks, and ground for them.
#include "generator.h"

enum {
    WALKER_CHANNEL = 1,
    GROUND_CHANNEL = 2
};

static const double GROUND_LEVEL = -100;

// It blocks characters and ground, and overlaps whatever has the default filter.
static operation invent_solid(generator *g, uint8_t channel)
{
    operation op = blank_operation(OP_CREATE);
    op.flags = WITH_SHAPE | WITH_FILTER;
    op.parts = OVL_ALL_PARTS;
    op.number = roll(&g->dice, 256);
    op.transform.position = random_place(g);
    op.filter.channel = channel;
    op.filter.responses[WALKER_CHANNEL] = op.filter.responses[GROUND_CHANNEL] = OVL_BLOCK;
    return op;
}

operation invent_ground(generator *g, bool whole_floor)
{
    operation op = invent_solid(g, GROUND_CHANNEL);
    double half_x = whole_floor ? 3 * g->extent + 200 : random_length(g, 50, 200);
    double half_y = whole_floor ? half_x : random_length(g, 50, 200);
    op.shape = ovl_box(half_x, half_y, 25);
    op.transform.position.z += GROUND_LEVEL - (whole_floor ? 75 : 25);
    if (chance(&g->dice, 15))
        op.flags |= KINEMATIC;
    if (chance(&g->dice, 20))
        op.transform.rotation = (ovl_quat){between(&g->dice, -0.3, 0.3), 0, 0.25, 1};
    if (!whole_floor && chance(&g->dice, g->geometry_percent))
        op.geometry = random_geometry(g);
    return op;
}

operation invent_capsule(generator *g)
{
    operation op = chance(&g->dice, 25) ? invent(g, OP_CREATE) : invent_solid(g, WALKER_CHANNEL);
    double radius = random_length(g, 15, 45);
    op.geometry = NULL;
    op.shape = ovl_capsule(radius, random_length(g, 40, 100));
    return op;
}

static bool can_walk(const model *m, const model_component *c)
{
    (void)m;
    return c->exists && c->is_character && c->shape.kind == OVL_SHAPE_CAPSULE;
}

static bool is_capsule(const model *m, const model_component *c)
{
    (void)m;
    return c->exists && c->shape.kind == OVL_SHAPE_CAPSULE;
}

static ident choose_walker(generator *g)
{
    ident near = PICK(&g->dice, g->focus);
    return can_walk(g->model, &g->model->components[near]) && chance(&g->dice, 60)
               ? near
               : find_component(g, can_walk);
}

void invent_settings(generator *g, operation *op)
{
    static const double choices[CHARACTER_SETTINGS][4] = {
        {0, 20, 45, 120}, {0, 30, 60, 90}, {0, 300, 980, 5000}, {0, 100, 1000, 4000}};
    op->component = find_component(g, is_capsule);
    for (size_t i = 0; i < CHARACTER_SETTINGS; i++)
        op->settings[i] = chance(&g->dice, 25) ? PICK(&g->dice, choices[i]) : OVL_UNCHANGED;
}

static double random_seconds(generator *g)
{
    static const double times[] = {0, 1.0 / 60, 1.0 / 60, 1.0 / 30, 0.1, 0.1, 0.25, 0.25, 0.5};
    return PICK(&g->dice, times);
}

ovl_walk_def random_walk(generator *g, ovl_vec3 velocity)
{
    ovl_walk_def def = ovl_default_walk_def();
    def.seconds = random_seconds(g);
    def.velocity = velocity;
    def.jump = chance(&g->dice, 8) ? random_length(g, 100, 600) : 0;
    def.rise = chance(&g->dice, 2) ? random_length(g, 100, 900) : 0;
    def.half_height = chance(&g->dice, 10) ? random_length(g, 15, 130) : 0;
    return def;
}

operation start_bulk_walk(generator *g)
{
    operation op = blank_operation(OP_QUEUE_WALKS);
    op.length = random_seconds(g);
    op.flags |= chance(&g->dice, 40) ? FLOATS : 0;
    op.flags |= chance(&g->dice, 40) ? STRIDED : 0;
    return op;
}

void add_walk(generator *g, operation *op, ident component, ovl_walk_def def)
{
    double *numbers[] = {&def.velocity.x, &def.velocity.y, &def.velocity.z,
                         &def.jump,       &def.rise,       &def.half_height};
    narrow_if_floats(op, numbers, COUNT_OF(numbers));
    if (op->kind == OP_QUEUE_WALKS) {
        def.seconds = op->length;
        APPEND(g->model->memory, op->components, component);
    } else {
        op->component = component;
    }
    APPEND(g->model->memory, op->walks, def);
}

// A bulk walk's components may repeat.
void invent_walk(generator *g, operation *op)
{
    bool is_bulk = op->kind == OP_QUEUE_WALKS;
    if (is_bulk)
        *op = start_bulk_walk(g);
    for (size_t left = is_bulk ? roll(&g->dice, 8) : 1; left > 0; left--) {
        ident walker = choose_walker(g);
        ovl_vec3 velocity = random_offset(g, chance(&g->dice, 25) ? 0 : 600);
        add_walk(g, op, walker, random_walk(g, velocity));
    }
}

void spoil_character(generator *g, operation *op)
{
    static const double numbers[] = {NAN, INFINITY, -2, 1e9, 0x1p51};
    double number = PICK(&g->dice, numbers);
    if (op->kind == OP_SET_CHARACTER) {
        op->settings[roll(&g->dice, CHARACTER_SETTINGS)] = number == 1e9 ? -0.5 : number;
    } else if (op->walks.count > 0) {
        ovl_walk_def *def = &op->walks.items[roll(&g->dice, op->walks.count)];
        double *places[] = {&def->velocity.x, &def->jump, &def->rise, &def->half_height, &def->seconds};
        double *place = places[roll(&g->dice, COUNT_OF(places) - (op->kind == OP_QUEUE_WALKS))];
        bool is_allowed = number == 1e9 && (place == &def->half_height || def->seconds == 0);
        *place = is_allowed ? NAN : number;
    }
}
