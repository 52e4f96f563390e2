// Any bytes as a recording, with their checksums put right. So are the digests of the first few frames whose
// events have changed, so that later frames get played too. It then goes through the input and the converter.
#include "convert/convert.h"
#include "formats/recording/recording.h"
#include "serial/checksum.h"
#include "tests/fuzz/fuzz_input.h"
#include "tests/library/serial/reseal.h"

enum {
    MOST_MENDED_DIGESTS = 2
};

typedef struct playback {
    const tape *file;
    size_t read;
    uint64_t digest; // of the frame being played
} playback;

static size_t read_tape(void *context, void *bytes, size_t size)
{
    playback *self = context;
    size = size < self->file->size - self->read ? size : self->file->size - self->read;
    memcpy(bytes, self->file->bytes + self->read, size);
    self->read += size;
    return size;
}

static void digest_events(void *context, const ovl_events *events)
{
    playback *self = context;
    self->digest = ovl_digest_events(self->digest, events);
}

// Returns whether it stopped at a wrong digest, which it has then mended.
static bool play_and_mend(tape *file)
{
    playback played = {file, 0, 0};
    ovl_replay_def def = ovl_default_replay_def();
    def.read = read_tape;
    def.on_events = digest_events;
    def.context = &played;
    ovl_replay *replay;
    ovl_world *world;
    if (ovl_create_replay(&def, &replay) != OVL_OK || ovl_create_world(NULL, &world) != OVL_OK)
        abort();
    ovl_status status = OVL_OK;
    while (status == OVL_OK && !ovl_replay_finished(replay)) {
        played.digest = 0;
        status = ovl_replay_frame(replay, world);
    }
    if ((status != OVL_OK) != (*ovl_replay_error(replay) != '\0') ||
        (ovl_world_status(world) == OVL_OK && ovl_validate(world) != OVL_OK))
        abort();
    bool mends = strstr(ovl_replay_error(replay), "its events are not");
    if (mends)
        put_little_endian(file->bytes + played.read - BLOCK_TAIL - sizeof played.digest, played.digest);
    ovl_destroy_replay(replay);
    ovl_destroy_world(world);
    return mends;
}

static input *open_tape(const tape *file, size_t batch_limit)
{
    problem why;
    input_options options = {.batch_limit = batch_limit};
    return open_recording(open_lines_in_memory("fuzz", file->bytes, file->size), &options, &why);
}

static void convert(const tape *file)
{
    problem why;
    input *source = open_tape(file, 1);
    output_file *scene = must_have(open_output("/dev/null", &why));
    convert_recording(source, &(conversion_options){.warnings = output_stream(scene)}, scene, &why);
    discard_output(scene);
    source->close(source);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    tape file = {0};
    write_to_tape(&file, bytes, size);
    for (int mended = 0; mended <= MOST_MENDED_DIGESTS; mended++) {
        reseal(file.bytes, size);
        if (!play_and_mend(&file))
            break;
    }
    if (size % 8 == 0)
        convert(&file);
    else if (size % 8 == 1)
        run_input(open_tape(&file, 0), false);
    free(file.bytes);
    return 0;
}
