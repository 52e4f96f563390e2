// Queries as calls of the public API. Each is asked in every way that should give the same answer.
#include "player.h"

#include <math.h>
#include <stdlib.h>

typedef struct question {
    player *player;
    const operation *op;
    const meeting_list *expected;
    ovl_placed_shape shape;
    ovl_query_filter filter;
    size_t capacity, count;
} question;

// How many answers there are to compare.
static size_t stored(const question *q, ovl_status status)
{
    if (status != OVL_OK || !require(q->player, q->count == q->expected->count, "a query found %zu, not %zu",
                                     q->count, q->expected->count))
        return 0;
    return q->count < q->capacity ? q->count : q->capacity;
}

// In a batch, one ignored actor and the time are the entry's own.
static ovl_bulk_views bulk_views(const question *q, ovl_query_filter *common)
{
    *common = q->filter;
    common->at = NULL;
    common->ignore_count = q->filter.ignore_count == 1 ? 0 : q->filter.ignore_count;
    return (ovl_bulk_views){common, q->filter.ignore_count == 1 ? q->filter.ignore : NULL, 0, q->filter.at,
                            0};
}

static void check_overlap_batch(const question *q, const ovl_component *found)
{
    ovl_query_filter common;
    uint32_t count = 0;
    ovl_bulk_overlap_def def = ovl_default_bulk_overlap_def();
    def.count = 1;
    def.shape = (ovl_placed_shape){ovl_box(1, 2, 3), q->shape.geometry, ovl_identity()};
    def.shape.transform.scale = q->shape.transform.scale;
    def.shapes = q->shape.geometry ? NULL : &q->shape.shape;
    def.positions = &q->shape.transform.position;
    def.rotations = &q->shape.transform.rotation;
    def.views = bulk_views(q, &common);
    def.counts = &count;
    def.capacity = q->capacity;
    def.found = must_allocate(q->capacity, sizeof *found);
    bool agrees = ovl_overlap_shapes(q->player->world, &def, NULL) == OVL_OK && count == q->count;
    for (size_t i = 0; i < stored(q, OVL_OK); i++)
        agrees &= memcmp(&found[i], &def.found[i], sizeof *found) == 0;
    require(q->player, agrees, "a batch of overlap queries differs from the single call");
    free(def.found);
}

static ovl_status ask_overlaps(question *q)
{
    const ovl_world *world = q->player->world;
    ovl_component *found = must_allocate(q->capacity, sizeof *found);
    ovl_status status = q->op->geometry
                            ? ovl_overlap_placed(world, &q->shape, &q->filter, found, q->capacity, &q->count)
                            : ovl_overlap_shape(world, &q->op->shape, &q->op->transform, &q->filter, found,
                                                q->capacity, &q->count);
    for (size_t i = 0; i < stored(q, status); i++)
        require(q->player, is_component(q->player, found[i], q->expected->items[i].other),
                "a query's order differs");
    if (status == OVL_OK)
        check_overlap_batch(q, found);
    free(found);
    return status;
}

static ovl_status ask_near(question *q)
{
    ovl_near_hit *hits = must_allocate(q->capacity, sizeof *hits);
    ovl_near_def def = {sizeof def, q->shape, q->op->length, &q->filter};
    ovl_status status = ovl_find_near(q->player->world, &def, hits, q->capacity, &q->count);
    for (size_t i = 0; i < stored(q, status); i++)
        check_hit(q->player, &(ovl_hit){hits[i].component, hits[i].user_data, gap_as_contact(&hits[i].gap)},
                  &q->expected->items[i]);
    free(hits);
    return status;
}

static void check_cast_hit(const question *q, const ovl_cast_hit *hit, size_t index)
{
    require(q->player, hit->triangle == hit->contact.triangle, "a cast's hit names two triangles");
    check_hit(q->player, &(ovl_hit){hit->component, hit->user_data, hit->contact},
              index < q->expected->count ? &q->expected->items[index] : NULL);
}

// ovl_cast_shape and ovl_cast_ray take no geometry, and keep every contact.
static void check_plain_cast(question *q)
{
    const operation *op = q->op;
    const ovl_world *world = q->player->world;
    ovl_hit *hits = must_allocate(q->capacity, sizeof *hits);
    ovl_status status = op->kind == OP_CAST_RAY ? ovl_cast_ray(world, op->transform.position, op->goal,
                                                               &q->filter, hits, q->capacity, &q->count)
                                                : ovl_cast_shape(world, &op->shape, &op->transform, op->goal,
                                                                 &q->filter, hits, q->capacity, &q->count);
    require(q->player, status == OVL_OK, "one kind of cast was refused, and another was not");
    for (size_t i = 0; i < stored(q, status); i++)
        check_hit(q->player, &hits[i], &q->expected->items[i]);
    free(hits);
}

static void check_early_stops(const question *q, const ovl_cast_def *def)
{
    ovl_cast_hit nearest;
    bool met;
    if (require(q->player,
                ovl_cast_nearest(q->player->world, def, &nearest) == OVL_OK &&
                    ovl_cast_any(q->player->world, def, &met) == OVL_OK && met == (q->expected->count > 0),
                "ovl_cast_nearest or ovl_cast_any differs from ovl_cast_all"))
        check_cast_hit(q, &nearest, 0);
}

static void check_ray_batch(const question *q)
{
    ovl_query_filter common;
    ovl_cast_hit hit;
    ovl_bulk_ray_def def = ovl_default_bulk_ray_def();
    def.count = 1;
    def.starts = &q->op->transform.position;
    def.goals = &q->op->goal;
    def.views = bulk_views(q, &common);
    def.entering = has(q->op, ON);
    def.hits = &hit;
    if (require(q->player, ovl_cast_rays(q->player->world, &def, NULL) == OVL_OK,
                "a batch of rays was refused"))
        check_cast_hit(q, &hit, 0);
}

// A component's first triangle is met when the component is.
static void check_each_triangle(const question *q, ovl_cast_def def)
{
    ovl_query_filter filter = q->filter;
    filter.each_triangle = true;
    def.filter = &filter;
    ovl_cast_hit first;
    size_t count = 0;
    ovl_cast_all(q->player->world, &def, &first, 1, &count);
    require(q->player,
            count >= q->expected->count && (count > 0) == (q->expected->count > 0) &&
                (count == 0 || fabs(first.contact.time - q->expected->items[0].contact.time) < 1e-9),
            "a cast at each triangle differs from one at each component");
}

static ovl_status ask_casts(question *q)
{
    ovl_cast_hit *hits = must_allocate(q->capacity, sizeof *hits);
    ovl_cast_def def = {sizeof def, has(q->op, ON), q->shape, q->op->goal, &q->filter};
    ovl_status status = ovl_cast_all(q->player->world, &def, hits, q->capacity, &q->count);
    for (size_t i = 0; i < stored(q, status); i++)
        check_cast_hit(q, &hits[i], i);
    free(hits);
    if (status == OVL_OK)
        check_early_stops(q, &def);
    if (status == OVL_OK && q->op->kind == OP_CAST_RAY)
        check_ray_batch(q);
    if (status == OVL_OK && !def.entering)
        check_each_triangle(q, def);
    if (status == OVL_OK && !def.entering && !q->op->geometry)
        check_plain_cast(q);
    return status;
}

ovl_status call_query(player *p, const call *made)
{
    const operation *op = &made->op;
    ovl_actor *ignored = actor_handles(p, &op->ignored);
    ovl_refusal refusal = {""};
    question q = {.player = p,
                  .op = op,
                  .expected = &made->expected.found,
                  .shape = {op->shape, op->geometry, op->transform},
                  .filter = {sizeof q.filter,
                             op->channels,
                             op->filter.channel,
                             (ovl_response)op->mode,
                             ignored,
                             op->ignored.count,
                             {0, 0},
                             has(op, PAST) ? &op->at : NULL,
                             &refusal,
                             false},
                  .capacity = (size_t)op->number};
    ovl_status status = op->kind == OP_OVERLAP_SHAPE ? ask_overlaps(&q)
                        : op->kind == OP_NEAR        ? ask_near(&q)
                                                     : ask_casts(&q);
    require(p, (status == OVL_OK) == !refusal.message[0], "a query has a reason only if it is refused");
    free(ignored);
    return status;
}
