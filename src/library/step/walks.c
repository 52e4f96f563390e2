#include "step/walks.h"

enum {
    WALK_GRAIN = 256,
    LOOKAHEAD = 4
};

typedef struct walk_job {
    const ovl_step_walks *walks;
    const ovl_turn_order *order;
    ovl_scene *scene;
    atomic_bool has_followers;
} walk_job;

// Whether the guess at a walk needs the guesses at earlier turns.
static bool follows_another(const ovl_turn_order *order, const ovl_scene *scene, uint32_t walker)
{
    ovl_component ground = ovl_character_of(scene, walker)->gait.ground.component;
    return ovl_is_carried(order, scene, walker) ||
           (ovl_is_component(scene, ground) && ovl_waits_for_turn(order, ground.index));
}

static void guess(const walk_job *job, uint32_t index)
{
    ovl_scene *scene = job->scene;
    uint32_t walker = job->order->turns.items[index].component;
    ovl_turn_view turn = {job->order->turns.items, NULL, job->order->last_turns.items, index,
                          .guesses = true};
    ovl_view all = ovl_view_of_all(scene, NULL);
    all.turn = &turn;
    ovl_extent end = ovl_guess_walk(&all, walker, &ovl_character_of(scene, walker)->queued);
    ovl_edit_state(scene, walker);
    scene->goals.items[walker] = end.centre;
    job->order->leeways.items[scene->character_indices.items[walker]] = end.reach;
}

static void guess_range(void *context, ovl_range range)
{
    walk_job *job = context;
    for (size_t i = range.begin; i < range.end; i++) {
        uint32_t index = job->order->walks.items[i];
        if (!follows_another(job->order, job->scene, job->order->turns.items[index].component))
            guess(job, index);
        else if (!atomic_load_explicit(&job->has_followers, memory_order_relaxed))
            job->has_followers = true;
    }
}

static void forget_results(const ovl_step_walks *self)
{
    for (size_t i = 0; i < self->rooms.count; i++)
        self->rooms.items[i].results.count = 0;
}

bool ovl_guess_walks(ovl_step_walks *self, ovl_turn_order *order, ovl_scene *scene, ovl_workers *workers)
{
    if (order->walks.count == 0)
        return true;
    ovl_memory *memory = scene->memory;
    self->has_strayed = false;
    while (self->rooms.count < workers->threads && !ovl_failed(memory))
        OVL_PUSH(memory, self->rooms, (ovl_worker_room){.room.hits.count = 0});
    forget_results(self);
    size_t count = scene->characters.count;
    if (ovl_failed(memory) || !OVL_RESERVE(memory, self->shapes, count) ||
        !OVL_RESERVE(memory, order->leeways, count))
        return false;
    walk_job job = {self, order, scene, false};
    ovl_for_ranges(workers, order->walks.count, WALK_GRAIN, guess_range, &job);
    for (size_t i = 0; job.has_followers && i < order->walks.count; i++)
        if (follows_another(order, scene, order->turns.items[order->walks.items[i]].component))
            guess(&job, order->walks.items[i]);
    return true;
}

// The least leeway that holds a walk's result.
static ovl_vec3 leeway_used(const ovl_turn_order *order, const ovl_scene *scene, const ovl_walking *walking)
{
    uint32_t walker = walking->walker;
    ovl_vec3 used = ovl_abs(ovl_sub(walking->gait.position, scene->goals.items[walker]));
    double growth = walking->half_height - ovl_shape_of(scene, walker).size.z;
    if (walking->half_height == 0 || growth <= 0)
        return used;
    ovl_turn_view after = {order->turns.items, NULL, order->last_turns.items, (uint32_t)order->turns.count,
                           .guesses = true};
    ovl_transform body;
    ovl_find_moved_body(&after, scene, walker, &body);
    return ovl_grow(used, growth * fabs(body.scale.z));
}

ovl_turn_state ovl_keep_walk(ovl_step_walks *self, const ovl_turn_order *order, const ovl_scene *scene,
                             uint32_t worker)
{
    ovl_worker_room *own = &self->rooms.items[worker];
    const ovl_walking *walking = &own->results.items[own->results.count++];
    uint32_t character = scene->character_indices.items[walking->walker];
    if (ovl_largest(ovl_sub(leeway_used(order, scene, walking), order->leeways.items[character])) > 0)
        self->has_strayed = true;
    if (walking->half_height == 0)
        return OVL_TURN_STOPPED;
    self->shapes.items[character] = ovl_capsule(walking->radius, walking->half_height);
    return OVL_TURN_RESHAPED;
}

// Every leeway grows, and faster each time, since one stray may be about to cause a chain of others.
void ovl_widen_leeways(ovl_step_walks *self, ovl_turn_order *order, const ovl_scene *scene, unsigned times)
{
    self->has_strayed = false;
    for (const ovl_worker_room *own = self->rooms.items; own < self->rooms.items + self->rooms.count; own++) {
        for (size_t i = 0; i < own->results.count; i++) {
            const ovl_walking *result = &own->results.items[i];
            ovl_vec3 *leeway = &order->leeways.items[scene->character_indices.items[result->walker]];
            *leeway = ovl_upper(*leeway, leeway_used(order, scene, result));
            if (times > 1)
                *leeway =
                    ovl_grow(ovl_scale(*leeway, 2), ovl_largest(scene->bodies.items[result->walker].size));
        }
    }
    forget_results(self);
}

static void store_results(void *context, ovl_range task)
{
    const walk_job *job = context;
    const ovl_worker_room *own = &job->walks->rooms.items[task.begin];
    for (size_t i = 0; i < own->results.count; i++) {
        const ovl_walking *result = &own->results.items[i];
        if (i + LOOKAHEAD < own->results.count)
            ovl_prefetch_bytes(&ovl_character_of(job->scene, result[LOOKAHEAD].walker)->gait,
                               sizeof(ovl_gait));
        ovl_store_walk(job->scene, result);
        if (result->half_height > 0) // so that its body is tested even if its centre has not moved
            ovl_set_flag(job->scene, result->walker, OVL_STARTED, true);
    }
}

void ovl_store_walks(const ovl_step_walks *self, const ovl_turn_order *order, ovl_scene *scene,
                     ovl_workers *workers)
{
    if (order->walks.count > 0)
        ovl_for_tasks(workers, self->rooms.count,
                      ovl_worth_splitting(workers, order->walks.count, WALK_GRAIN), store_results,
                      &(walk_job){self, order, scene, false});
}

void ovl_free_step_walks(ovl_step_walks *self, ovl_memory *memory)
{
    for (size_t i = 0; i < self->rooms.count; i++) {
        ovl_free_walk_room(&self->rooms.items[i].room, memory);
        ovl_array_free(memory, &self->rooms.items[i].results.raw);
    }
    ovl_array_free(memory, &self->rooms.raw);
    ovl_array_free(memory, &self->shapes.raw);
}
