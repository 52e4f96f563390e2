// The bytes are those that docs/binary-formats.md describes, and what passes the checksums is still checked.
#include "tests/library/serial/helpers.h"
#include "tests/library/serial/reseal.h"

#define BYTES(literal) literal, sizeof(literal) - 1

// The parts of a save of two unit spheres that overlap, each in an actor of its own, written out by hand.
#define ONE "\x01\x00\x00\x80\x3f" // a number
#define SETTINGS "\x00\x01" ONE "\x02"
#define ACTORS         \
    "\x00\x07\x00\x0f" \
    "\x02\x08\x00\x0f"
#define UNIT_SPHERE               \
    "\x02" ONE "\x01\x03\x01\x00" \
    "\x08" // with the default filter, at the origin
#define FIRST "\x00\x07\x00\x00\x00\x00" UNIT_SPHERE
#define SECOND "\x02\x08\x00\x01\x00\x00" UNIT_SPHERE
#define LINKED     \
    "\x00\x01\x01" \
    "\x00\x01\x00"
#define NO_EVENTS "\x00\x00\x00"
#define PAIR SETTINGS "\x02\x00\x02\x00" ACTORS

static tape sealed_save(const char *payload, size_t size)
{
    tape file = {0};
    write_to_tape(&file, BYTES("\x89OVLSAV\n\x02\0\0\0\xfd\xff\xff\xff"
                               "\0\0\0\0\0\0\0\0"));
    write_to_tape(&file, payload, size);
    write_to_tape(&file, BYTES("\0\0\0\0\0\0\0\0"));
    reseal(file.bytes, file.size);
    return file;
}

static void a_save_has_the_documented_bytes(void **state)
{
    ovl_world *world = *state;
    ovl_component_def def = ovl_default_component_def();
    def.shape = ovl_sphere(1);
    for (def.user_data = 7; def.user_data <= 8; def.user_data++)
        add(world, &def);
    assert_ok(ovl_clear_pending_events(world));
    tape written = {0}, expected = sealed_save(BYTES(PAIR FIRST SECOND LINKED "\x00\x00\x24"));
    assert_ok(ovl_write_world(world, write_to_tape, &written));
    assert_same_tape(&written, &expected);
    free(written.bytes);
    free(expected.bytes);
}

static void checksums_are_xxh64_at_every_length(void **state)
{
    ovl_world *world = *state;
    for (int i = 0; i < 70; i++) {
        tape written = {0}, resealed = {0};
        assert_ok(ovl_set_frame(world, 1 << i % 2 * 8));
        assert_ok(ovl_write_world(world, write_to_tape, &written));
        write_to_tape(&resealed, written.bytes, written.size);
        reseal(resealed.bytes, resealed.size);
        assert_same_tape(&written, &resealed);
        free(written.bytes);
        free(resealed.bytes);
        assert_ok(ovl_create_actor(world, NULL, &(ovl_actor){0}));
    }
}

static void sound_checksums_do_not_excuse_nonsense(void **state)
{
    static const struct {
        const char *payload;
        size_t size;
        const char *cause;
    } cases[] = {
        {BYTES(SETTINGS "\xff\xff\xff\x03\x00\x00\x00"), "a count is more than"},
        {BYTES("\x00\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00" NO_EVENTS), "centimetres_per_unit"},
        {BYTES(PAIR FIRST FIRST LINKED NO_EVENTS), "comes twice"},
        {BYTES(PAIR FIRST "\x02\x08\x00\x05\x00\x00" UNIT_SPHERE LINKED NO_EVENTS), "actor does not exist"},
        {BYTES(PAIR FIRST
               "\x02\x08\x00\x01\x00\x00\x02\x01\x00\x00\x80\xbf\x01\x03\x01\x00\x08" LINKED NO_EVENTS),
         "size"},
        {BYTES(PAIR FIRST "\x02\x08\x00\x01\x00\x00\x04\x00\x01\x03\x01\x00\x08" LINKED NO_EVENTS),
         "before it is defined"},
        {BYTES(PAIR FIRST "\x02\x08\x00\x01\x00\x04" UNIT_SPHERE LINKED NO_EVENTS), "scopes"},
        {BYTES(PAIR FIRST SECOND "\x00\x01\x01"
                                 "\x00\x00" NO_EVENTS),
         "only one of its two"},
        {BYTES(PAIR FIRST SECOND "\x00\x02\x01\x01"
                                 "\x00\x01\x00" NO_EVENTS),
         "overlap list"},
        {BYTES(PAIR FIRST SECOND "\x01\x01\x00\x00"
                                 "\x01\x00\x00\x00" NO_EVENTS),
         "attachment"}, // a cycle
        {BYTES(PAIR FIRST SECOND "\x01\x01\x05\x00"
                                 "\x00\x00" NO_EVENTS),
         "attachment"}, // no such bone
        {BYTES(PAIR FIRST SECOND LINKED), "unfinished"},
        // The first actor's collision is off.
        {BYTES(SETTINGS "\x02\x00\x02\x00\x00\x07\x00\x0d\x02\x08\x00\x0f" FIRST SECOND LINKED NO_EVENTS),
         "a linked pair may not overlap"},
        {BYTES(PAIR FIRST SECOND LINKED NO_EVENTS "\x00"), "follow"},
    };
    ovl_world *world = *state;
    add_box(world, 'a', 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tape file = sealed_save(cases[i].payload, cases[i].size);
        assert_refused(world, OVL_ERROR_DAMAGED, ovl_load_world(world, file.bytes, file.size));
        if (!strstr(ovl_last_error(world), cases[i].cause))
            fail_msg("case %zu: %s", i, ovl_last_error(world));
        free(file.bytes);
    }
}

// A file of one stream, in as many blocks as it needs.
static tape sealed_file(const char *magic, const tape *stream)
{
    tape file = {0};
    write_to_tape(&file, magic, 8);
    write_to_tape(&file, BYTES("\x02\0\0\0\xfd\xff\xff\xff"));
    for (size_t at = 0; at < stream->size; at += MOST_PAYLOAD) {
        uint32_t size = (uint32_t)(stream->size - at < MOST_PAYLOAD ? stream->size - at : MOST_PAYLOAD);
        unsigned char head[BLOCK_HEAD];
        put_little_endian(head, (uint64_t)~size << 32 | size);
        write_to_tape(&file, head, sizeof head);
        write_to_tape(&file, stream->bytes + at, size);
        write_to_tape(&file, head, BLOCK_TAIL);
    }
    reseal(file.bytes, file.size);
    return file;
}

static void *allocate_if_small(void *context, size_t size, size_t alignment)
{
    (void)context;
    return size <= 32 << 20 ? aligned_alloc(alignment, size) : NULL;
}

static void release(void *context, void *block, size_t size)
{
    (void)context;
    (void)size;
    free(block);
}

// If it tried first, the status would be OVL_ERROR_OUT_OF_MEMORY.
static void a_small_file_cannot_ask_for_a_gigabyte(void **state)
{
    enum {
        FILLING = 1 << 23
    };
#define MANY "\x80\x80\x80\x04" // as many as there are bytes of filling
#define ONE_WITH_EXTRAS SETTINGS "\x01\x00\x01\x00\x00\x07\x00\x0f\x00\x07\x00\x00\x00\x40" UNIT_SPHERE
    static const struct {
        const char *start;
        size_t size;
    } cases[] = {
        {BYTES(SETTINGS "\x00\x00\x00" MANY)},            // vacant slots
        {BYTES(SETTINGS "\x00\x00\x00\x00" MANY)},        // pending events
        {BYTES(ONE_WITH_EXTRAS "\x00\x00\x00\x00" MANY)}, // gathered touches
        {BYTES("")},                                      // a recording's motion
    };
    ovl_world_def def = ovl_default_world_def();
    def.allocator = (ovl_allocator){allocate_if_small, release, NULL};
    ovl_world *world = reopen_world(state, &def);
    unsigned char *zeros = calloc(FILLING, 1), trailer[24] = {0};
    put_little_endian(trailer, FILLING);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tape stream = {0};
        write_to_tape(&stream, cases[i].start, cases[i].size);
        write_to_tape(&stream, zeros, FILLING);
        write_to_tape(&stream, trailer, sizeof trailer);
        tape file = sealed_file(cases[i].size ? "\x89OVLSAV\n" : "\x89OVLREC\n", &stream);
        if (cases[i].size) {
            assert_refused(world, OVL_ERROR_LIMIT, ovl_load_world(world, file.bytes, file.size));
            assert_error_mentions(world, "256 MiB and 64 times its size");
        } else {
            assert_int_equal(play_back(file.bytes, file.size, def.allocator).status, OVL_ERROR_LIMIT);
        }
        free(stream.bytes);
        free(file.bytes);
    }
    free(zeros);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_save_has_the_documented_bytes),
        WORLD_TEST(a_small_file_cannot_ask_for_a_gigabyte),
        WORLD_TEST(checksums_are_xxh64_at_every_length),
        WORLD_TEST(sound_checksums_do_not_excuse_nonsense),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
