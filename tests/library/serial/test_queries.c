// Queries in recordings: exact, small, and from any thread.
#include "tests/library/serial/helpers.h"

#include <pthread.h>

enum {
    ASKERS = 40, // more than there are lanes
    QUESTIONS = 2000
};

// What a replay tells of its casts and searches.
typedef struct heard {
    size_t hits;
    uint64_t sum; // in any order
    tape questions;
} heard;

static void note_question(heard *self, const ovl_placed_shape *placed, const ovl_query_filter *filter,
                          ovl_vec3 more)
{
    tape *log = &self->questions;
    size_t first = log->size;
    uint64_t shape = placed->geometry ? ovl_get_geometry_info(placed->geometry).hash : placed->shape.kind;
    write_to_tape(log, &shape, sizeof shape);
    if (!placed->geometry)
        write_to_tape(log, &placed->shape.size, sizeof placed->shape.size);
    write_to_tape(log, &placed->transform, sizeof placed->transform);
    write_to_tape(log, &more, sizeof more);
    if (filter) {
        uint32_t view[] = {filter->channels, filter->trace_channel, filter->least_response,
                           filter->blockers_of.index, filter->blockers_of.generation};
        write_to_tape(log, view, sizeof view);
        write_to_tape(log, filter->ignore, filter->ignore_count * sizeof *filter->ignore);
    }
    uint64_t hash = 0;
    for (size_t at = first; at < log->size; at++)
        hash = (hash ^ log->bytes[at]) * 0x100000001B3;
    self->sum += hash;
}

static void hear_cast(void *context, const ovl_cast_def *def, const ovl_cast_hit *hits, size_t count)
{
    (void)hits;
    heard *self = context;
    self->hits += count;
    write_to_tape(&self->questions, &def->entering, sizeof def->entering);
    note_question(self, &def->start, def->filter, def->goal);
}

static void hear_near(void *context, const ovl_near_def *def, const ovl_near_hit *hits, size_t count)
{
    (void)hits;
    ((heard *)context)->hits += count;
    note_question(context, &def->asking, def->filter, ovl_vec(def->within, 0, 0));
}

static heard listen_to(tape *recording)
{
    heard all = {0};
    ovl_replay_def def = {sizeof def,           recording->bytes,     recording->size,
                          .on_cast = hear_cast, .on_near = hear_near, .context = &all};
    ovl_replay *replay;
    ovl_world *world;
    assert_ok(ovl_create_world(NULL, &world));
    assert_ok(ovl_create_replay(&def, &replay));
    while (!ovl_replay_finished(replay))
        assert_ok(ovl_replay_frame(replay, world));
    ovl_destroy_replay(replay);
    ovl_destroy_world(world);
    free(recording->bytes);
    return all;
}

typedef struct asker {
    const ovl_world *world;
    const ovl_geometry *hull;
    ovl_component box;
    pthread_barrier_t *all_done; // so that no thread can inherit another's lane
    uint64_t random;
    size_t refusals;
    heard live;
} asker;

static unsigned pick(asker *self, unsigned choices)
{
    self->random = self->random * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(self->random >> 33) % choices;
}

static double any_number(asker *self, double last)
{
    double fresh = pick(self, 400000) / 9999.0 - 20;
    const double choices[] = {last, last, -last, fresh, (float)fresh, last + 1e-9, -0.0, 1e-310};
    return choices[pick(self, COUNT_OF(choices))];
}

static ovl_vec3 any_vector(asker *self, ovl_vec3 last)
{
    return ovl_vec(any_number(self, last.x), any_number(self, last.y), any_number(self, last.z));
}

// Each question keeps most of the last.
static void *ask_many(void *context)
{
    static const ovl_actor strangers[3000] = {{7, 1}, {900, 4}};
    asker *self = context;
    ovl_cast_def cast = ovl_default_cast_def();
    ovl_query_filter filter = ovl_default_query_filter();
    filter.ignore = strangers;
    for (int i = 0; i < QUESTIONS; i++) {
        ovl_transform *from = &cast.start.transform;
        from->position = any_vector(self, pick(self, 2) ? cast.goal : from->position);
        cast.goal = any_vector(self, from->position);
        cast.start.geometry = pick(self, 50) ? NULL : self->hull;
        filter.ignore_count = pick(self, 500) ? pick(self, 3) : COUNT_OF(strangers);
        switch (pick(self, 12)) {
        case 0:
            cast.start.shape = ovl_sphere(pick(self, 3));
            break;
        case 1:
            cast.start.shape = pick(self, 2) ? ovl_box(1, 2, 0.1) : ovl_capsule(1, 2);
            break;
        case 2:
            from->rotation = ovl_quat_from_angles(0, 30 * pick(self, 2), 0);
            break;
        case 3:
            from->scale.y = 1 + pick(self, 2);
            break;
        case 4:
            cast.filter = cast.filter ? NULL : &filter;
            break;
        case 5:
            filter.blockers_of = pick(self, 2) ? self->box : (ovl_component){0};
            break;
        case 6:
            filter.least_response = pick(self, 3);
            break;
        case 7:
            filter.channels = ~pick(self, 4);
            break;
        case 8:
            filter.trace_channel = pick(self, 3);
            break;
        default:
            cast.entering = !cast.entering;
        }
        ovl_cast_def given = cast;
        given.start.shape = cast.start.geometry ? (ovl_shape){0} : cast.start.shape;
        ovl_near_def near = {sizeof near, given.start, 0.1 * pick(self, 3), cast.filter};
        ovl_cast_hit hit = {0};
        ovl_near_hit near_hit;
        size_t count = 0;
        if (pick(self, 4)) {
            self->refusals += ovl_cast_nearest(self->world, &given, &hit) != OVL_OK;
            hear_cast(&self->live, &given, &hit, hit.component.generation != 0);
        } else if (pick(self, 2)) {
            self->refusals += ovl_find_near(self->world, &near, &near_hit, 1, &count) != OVL_OK;
            hear_near(&self->live, &near, &near_hit, count > 0);
        } else {
            self->refusals +=
                ovl_overlap_placed(self->world, &given.start, cast.filter, NULL, 0, &count) != OVL_OK;
        }
    }
    if (self->all_done)
        pthread_barrier_wait(self->all_done);
    return NULL;
}

static asker new_asker(ovl_world *world)
{
    ovl_geometry_def def = ovl_default_geometry_def();
    def.points = (double[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    def.point_count = 4;
    ovl_geometry *hull;
    assert_ok(ovl_create_geometry(&def, &hull, NULL));
    add_box(world, 'b', 10);
    return (asker){world, hull, add_box(world, 'a', 0), .random = 1};
}

static void a_replay_asks_the_very_same_questions_in_order(void **state)
{
    tape recording = {0};
    asker host = new_asker(*state);
    record_to(*state, &recording);
    for (int round = 0; round < 4; round++) {
        ask_many(&host);
        assert_ok(round % 2 ? ovl_step(*state) : ovl_move_to(*state, host.box, ovl_vec(round, 1, 0)));
    }
    assert_ok(ovl_stop_recording(*state));
    heard replayed = listen_to(&recording);
    assert_int_equal(host.refusals, 0);
    assert_true(host.live.hits > 100);
    assert_int_equal(replayed.hits, host.live.hits);
    assert_same_tape(&replayed.questions, &host.live.questions);
    ovl_release_geometry(host.hull);
    free(replayed.questions.bytes);
    free(host.live.questions.bytes);
}

typedef struct watched_file {
    tape bytes;
    pthread_t owner;
    size_t calls_from_others, largest;
} watched_file;

static bool write_watched(void *context, const void *bytes, size_t size)
{
    watched_file *file = context;
    file->calls_from_others += !pthread_equal(pthread_self(), file->owner);
    file->largest = size > file->largest ? size : file->largest;
    return write_to_tape(&file->bytes, bytes, size);
}

static void threads_ask_at_once_and_never_call_the_write_function(void **state)
{
    asker first = new_asker(*state), askers[ASKERS];
    watched_file file = {.owner = pthread_self()};
    ovl_recording_def def = ovl_default_recording_def();
    def.write = write_watched;
    def.context = &file;
    assert_ok(ovl_start_recording(*state, &def));
    pthread_t threads[ASKERS];
    pthread_barrier_t all_done;
    pthread_barrier_init(first.all_done = &all_done, NULL, ASKERS);
    for (size_t i = 0; i < ASKERS; i++) {
        askers[i] = first;
        askers[i].random = i;
        assert_int_equal(pthread_create(&threads[i], NULL, ask_many, &askers[i]), 0);
    }
    heard live = {0};
    for (size_t i = 0; i < ASKERS; i++) {
        pthread_join(threads[i], NULL);
        live.hits += askers[i].live.hits;
        live.sum += askers[i].live.sum;
        free(askers[i].live.questions.bytes);
    }
    assert_ok(ovl_stop_recording(*state));
    assert_true(file.bytes.size > 4 * file.largest);
    assert_int_equal(file.calls_from_others, 0);
    heard replayed = listen_to(&file.bytes);
    assert_int_equal(replayed.hits, live.hits);
    assert_int_equal(replayed.sum, live.sum);
    pthread_barrier_destroy(&all_done);
    ovl_release_geometry(first.hull);
    free(replayed.questions.bytes);
}

static bool count_bytes(void *total, const void *bytes, size_t size)
{
    (void)bytes;
    *(size_t *)total += size;
    return true;
}

static void a_host_that_only_asks_has_at_most_64_mib_waiting(void **state)
{
    static ovl_actor ignored[1 << 16];
    size_t written = 0, asked = 0, count;
    memset(ignored, 0xFF, sizeof ignored); // ten bytes each
    ovl_query_filter filter = ovl_default_query_filter();
    filter.ignore = ignored;
    filter.ignore_count = COUNT_OF(ignored);
    assert_ok(ovl_start_recording(
        *state, &(ovl_recording_def){sizeof(ovl_recording_def), true, count_bytes, NULL, &written}));
    for (written = 0; written == 0 && asked < 200; asked++)
        assert_ok(ovl_cast_ray(*state, ovl_vec(0, 0, 0), ovl_vec(1, 0, 0), &filter, NULL, 0, &count));
    assert_in_range(written, 64 << 20, 65 << 20);
    assert_ok(ovl_stop_recording(*state));
}

static void a_cast_like_the_last_is_small_and_may_be_left_out(void **state)
{
    ovl_query_filter filter = ovl_default_query_filter();
    filter.blockers_of = add_box(*state, 'a', 0);
    for (int wanted = 0; wanted < 2; wanted++) {
        size_t written = 0;
        ovl_recording_def def = {sizeof def, wanted, count_bytes, NULL, &written};
        assert_ok(ovl_start_recording(*state, &def));
        ovl_cast_def probe = {sizeof probe,
                              true,
                              ovl_shape_at(ovl_capsule(34, 88), ovl_vec(0, 0, 0)),
                              {1000.1, 2000.2, 90.3},
                              &filter};
        for (int i = 0; i < 1000; i++) {
            probe.start.transform.position = probe.goal;
            probe.goal.z += i % 2 ? 45.1 : -44.7;
            assert_ok(ovl_cast_any(*state, &probe, &(bool){false}));
        }
        assert_ok(ovl_stop_recording(*state));
        assert_in_range(written, wanted ? 6000 : 0, wanted ? 14000 : 300);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_replay_asks_the_very_same_questions_in_order),
        WORLD_TEST(threads_ask_at_once_and_never_call_the_write_function),
        WORLD_TEST(a_host_that_only_asks_has_at_most_64_mib_waiting),
        WORLD_TEST(a_cast_like_the_last_is_small_and_may_be_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
