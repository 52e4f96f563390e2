// Brute force over an input's flat frames must find the events that the world finds.
#include "bench/workloads/hashing.h"
#include "formats/scene/scene.h"
#include "formats/trajectory/trajectory.h"
#include "tests/support/files.h"

#include <math.h>
#include <stdio.h>

enum {
    BOXES = 12,
    FRAMES = 60
};

typedef struct tally {
    uint64_t events, checksum;
} tally;

typedef struct brute_force {
    flat_box boxes[BOXES];
    bool present[BOXES], linked[BOXES][BOXES];
    tally found;
} brute_force;

static void count(tally *found, int64_t frame, bool begin, uint64_t a, uint64_t b)
{
    found->events++;
    found->checksum += event_hash(frame, begin, (uint32_t)a, (uint32_t)b);
}

static bool count_events(void *context, const ovl_events *events, problem *why)
{
    (void)why;
    for (const ovl_event *event = events->items; event < events->items + events->count; event++)
        if (event->kind <= OVL_EVENT_END)
            count(context, events->frame, event->kind == OVL_EVENT_BEGIN, event->self.user_data,
                  event->other.user_data);
    return true;
}

static void relink(brute_force *all, int64_t frame)
{
    for (size_t a = 0; a < BOXES; a++) {
        for (size_t b = 0; b < a; b++) {
            bool meet = all->present[a] && all->present[b];
            for (size_t axis = 0; axis < 3; axis++)
                meet = meet && fabs(all->boxes[a].centre[axis] - all->boxes[b].centre[axis]) <=
                                   all->boxes[a].half[axis] + all->boxes[b].half[axis];
            if (meet != all->linked[a][b])
                count(&all->found, frame, meet, a, b);
            all->linked[a][b] = meet;
        }
    }
}

static void follow(brute_force *all, const flat_frame *frame)
{
    assert_true(frame->id_limit <= BOXES);
    for (size_t i = 0; i < frame->removed_count; i++) {
        assert_true(all->present[frame->removed[i]]);
        all->present[frame->removed[i]] = false;
    }
    relink(all, frame->frame);
    for (size_t i = 0; i < frame->added_count + frame->moved_count; i++) {
        bool moves = i >= frame->added_count;
        flat_box box = moves ? frame->moved[i - frame->added_count] : frame->added[i];
        assert_true(box.id < frame->id_limit && all->present[box.id] == moves);
        all->present[box.id] = true;
        all->boxes[box.id] = box;
    }
    relink(all, frame->frame);
}

static input *open_text(const char *text, input_options options)
{
    problem why;
    line_reader *lines = open_lines_in_memory("s", text, strlen(text));
    return must_have(text[0] == '{' ? open_scene(lines, &options, &why)
                                    : open_trajectory(lines, &options, &why));
}

static void expect_agreement(const char *text, input_options options)
{
    problem why;
    ovl_world *world;
    tally expected = {0};
    brute_force all = {0};
    input *applied = open_text(text, options), *flattened = open_text(text, options);
    assert_int_equal(ovl_create_world(NULL, &world), OVL_OK);
    while (applied->prepare(applied, &why) == INPUT_READY) {
        flat_frame frame;
        assert_true(applied->apply(applied, world,
                                   &(event_sink){.on_events = count_events, .context = &expected}, &why));
        assert_int_equal(flattened->prepare(flattened, &why), INPUT_READY);
        assert_true(flattened->flatten(flattened, &frame, &why));
        follow(&all, &frame);
    }
    assert_int_equal(applied->steps, FRAMES);
    assert_true(expected.events > FRAMES);
    assert_int_equal(all.found.events, expected.events);
    assert_int_equal(all.found.checksum, expected.checksum);
    applied->close(applied);
    flattened->close(flattened);
    ovl_destroy_world(world);
}

static int below(int limit)
{
    static uint64_t counter;
    return (int)(splitmix(counter += SPLITMIX_GAMMA) % (uint64_t)limit);
}

static void tables_flatten(void **state)
{
    (void)state;
    static char text[FRAMES * BOXES * 64];
    char *end = stpcpy(text, "frame,id,x,y,z,half_x,half_y,half_z\n");
    for (int i = 0; i < FRAMES * BOXES; i++)
        if (below(5))
            end += sprintf(end, "%d,b%d,%d,%d,%d,%d,2,3\n", i / BOXES * 10, i % BOXES, below(12), below(8),
                           below(8), i % 2 ? below(4) : 2);
    expect_agreement(text, default_input_options());
    expect_agreement(text, (input_options){.keep_absent = true});
}

static char *spawn(char *end, int id)
{
    return end +
           sprintf(
               end,
               "{\"op\":\"actor\",\"id\":\"%d\",\"playing\":false}\n"
               "{\"op\":\"component\",\"id\":\"%d\",\"actor\":\"%d\",\"box\":[2,2,2],\"position\":[%d,0,0]}\n"
               "{\"op\":\"play\",\"actor\":\"%d\",\"queue\":true}\n",
               id, id, id, below(20), id);
}

static void scenes_flatten(void **state)
{
    (void)state;
    static char text[FRAMES * BOXES * 256];
    char *end = stpcpy(text, "{\"op\":\"world\",\"frame\":500}\n");
    for (int id = 0; id < BOXES; id++)
        end = spawn(end, id);
    for (int i = 0; i < FRAMES * BOXES; i++) {
        int id = below(BOXES), kind = below(8);
        if (kind == 0)
            end = spawn(end + sprintf(end, "{\"op\":\"destroy\",\"component\":\"%d\"}\n", id), id);
        else
            end += sprintf(end, "{\"op\":\"move\",\"component\":\"%d\",\"queue\":true,\"%s\":[%d,1,1]}\n", id,
                           kind == 1   ? "scale"
                           : kind == 2 ? "position"
                                       : "by",
                           below(7) - 3);
        if (i % BOXES == BOXES - 1)
            end = stpcpy(end, "{\"op\":\"step\"}\n");
    }
    expect_agreement(text, default_input_options());
    expect_agreement(text, (input_options){.batch_limit = 5});
}

static void obstacles_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"0,a,0,0", "s:1: the table is not flat unrotated boxes: it has spheres"},
        {"{\"op\":\"component\",\"id\":\"a\",\"sphere\":1}",
         "s:1: the scene is not flat unrotated boxes: it has a sphere"},
        {"{\"op\":\"component\",\"id\":\"a\",\"rotation\":[0,9,0]}", "a rotation"},
        {"{\"op\":\"component\",\"id\":\"a\",\"profile\":\"Pawn\"}", "a response other than overlap"},
        {"{\"op\":\"component\",\"id\":\"a\"}\n{\"op\":\"component\",\"id\":\"b\",\"parent\":\"a\"}",
         "a hierarchy"},
        {"{\"op\":\"component\",\"id\":\"a\"}\n{\"op\":\"scope\",\"component\":\"a\"}",
         "the operation \"scope\""},
        {"{\"op\":\"component\",\"id\":\"a\"}\n{\"op\":\"move\",\"component\":\"a\"}", "try --moves queued"},
        {"{\"op\":\"destroy\",\"actor\":\"a\"}", "unknown actor \"a\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        problem why;
        flat_frame frame;
        input *source = open_text(cases[i][0], (input_options){.radius = 1});
        assert_int_equal(source->prepare(source, &why), INPUT_READY);
        assert_false(source->flatten(source, &frame, &why));
        assert_contains(why.text, cases[i][1]);
        source->close(source);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_flatten),
        cmocka_unit_test(scenes_flatten),
        cmocka_unit_test(obstacles_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
