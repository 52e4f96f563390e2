#include "formats/scene/queries.h"

#include <math.h>

probe ask_probe(answer_room *room, const ovl_world *world, const targets *found)
{
    size_t count = 0;
    ovl_transform at = ovl_identity(), body = at;
    ovl_get_transform(world, found->component, OVL_POSE, &at);
    ovl_get_transform(world, found->component, OVL_BODY, &body);
    ovl_get_overlaps(world, found->component, NULL, 0, &count);
    array_resize(&room->overlaps, count);
    array_resize(&room->overlap_names, count);
    ovl_get_overlaps(world, found->component, room->overlaps.items, count, &count);
    for (size_t i = 0; i < count; i++) {
        ovl_component_info other = {0};
        ovl_get_component(world, room->overlaps.items[i], &other);
        room->overlap_names.items[i] = other.user_data;
    }
    ovl_character_info character = {0};
    ovl_component_info ground = {0};
    bool is_character = ovl_get_character(world, found->component, &character) == OVL_OK;
    bool has_ground = ovl_get_component(world, character.ground, &ground) == OVL_OK;
    return (probe){ovl_frame(world),
                   found->component_name,
                   at.position,
                   body.position,
                   room->overlap_names.items,
                   count,
                   is_character,
                   has_ground,
                   character.crushed,
                   ground.user_data};
}

static ovl_placed_shape placed_shape_of(const query *asked)
{
    ovl_shape shape = asked->shape.kind == OVL_SHAPE_NONE ? ovl_sphere(0) : asked->shape;
    return (ovl_placed_shape){shape, asked->geometry, asked->transform};
}

// There is room for all that may be wanted, so no query is repeated, which would show in a recording.
static size_t most_answers(const ovl_world *world, const operation *op)
{
    uint64_t components = ovl_get_stats(world).components;
    return (size_t)(components < op->query.most && !op->lists->view.each_triangle ? components
                                                                                  : op->query.most);
}

static ovl_status cast(answer_room *room, const ovl_world *world, const operation *op, const query *asked,
                       const ovl_query_filter *view)
{
    ovl_cast_def def = ovl_default_cast_def();
    def.entering = op->query.entering;
    def.start = placed_shape_of(asked);
    def.goal = asked->goal;
    def.filter = view;
    size_t count = op->query.all ? most_answers(world, op) : 1, capacity = count;
    array_reserve(&room->cast_hits, count);
    ovl_status status = op->query.all ? ovl_cast_all(world, &def, room->cast_hits.items, count, &count)
                                      : ovl_cast_nearest(world, &def, room->cast_hits.items);
    for (size_t i = 0; status == OVL_OK && i < count && i < capacity; i++) {
        const ovl_cast_hit *hit = &room->cast_hits.items[i];
        if (hit->component.generation != 0)
            array_push(&room->answers, (query_answer){hit->user_data, hit->contact, 0});
    }
    return status;
}

static ovl_status find_near(answer_room *room, const ovl_world *world, const operation *op,
                            const query *asked, const ovl_query_filter *view)
{
    ovl_near_def def = ovl_default_near_def();
    def.asking = placed_shape_of(asked);
    def.within = asked->within;
    def.filter = view;
    size_t count = most_answers(world, op), capacity = count;
    array_reserve(&room->near_hits, count);
    ovl_status status = ovl_find_near(world, &def, room->near_hits.items, count, &count);
    for (size_t i = 0; status == OVL_OK && i < count && i < capacity; i++) {
        const ovl_near_hit *hit = &room->near_hits.items[i];
        ovl_contact contact = {
            .normal = hit->gap.normal, .point = hit->gap.point, .triangle = hit->gap.triangle};
        array_push(&room->answers, (query_answer){hit->user_data, contact, hit->gap.distance});
    }
    return status;
}

// Just below a whole frame that is 0 or less, the fraction may round up to 1.
static ovl_instant instant_of(double time)
{
    double whole = floor(time);
    return (ovl_instant){(int64_t)whole, fmin(time - whole, 1 - 0x1p-53)};
}

bool ask_query(answer_room *room, roster *known, const ovl_world *world, const operation *op,
               const targets *found, query *asked, problem *why)
{
    ovl_query_filter view = op->lists->view;
    room->at = instant_of(op->query.at);
    ovl_refusal refusal;
    view.blockers_of = found->component;
    view.at = op->query.is_past ? &room->at : NULL;
    view.refusal = &refusal;
    if (found->destroyed)
        return fail(why, "\"blockers_of\" names \"%.200s\", which has been destroyed", found->destroyed);
    if (!find_ignored(known, op, &view.ignore, &view.ignore_count, why))
        return false;
    *asked = (query){.frame = ovl_frame(world),
                     .kind = op->kind == OP_CAST ? QUERY_CAST : QUERY_NEAR,
                     .label = op->lists->label,
                     .shape = op->query.shape,
                     .geometry = found->geometry,
                     .transform = op->transform,
                     .goal = op->query.goal,
                     .within = op->query.within,
                     .at = view.at};
    room->answers.count = 0;
    ovl_status status =
        op->kind == OP_CAST ? cast(room, world, op, asked, &view) : find_near(room, world, op, asked, &view);
    asked->answers = room->answers.items;
    asked->answer_count = room->answers.count;
    return status == OVL_OK || fail(why, "%s", refusal.message);
}

void free_answer_room(answer_room *room)
{
    array_free(&room->overlaps);
    array_free(&room->overlap_names);
    array_free(&room->cast_hits);
    array_free(&room->near_hits);
    array_free(&room->answers);
}
