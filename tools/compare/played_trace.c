#include "compare/played_trace.h"

#include "formats/recording/recording.h"
#include "formats/trace/trace_writer.h"
#include "support/memory.h"

struct played_trace {
    input *recording;
    ovl_world *world;
    trace_writer *writer;
    output_file *file;
    char *text; // of the latest batch
    size_t length, given;
    bool ended;
};

static bool play_next_batch(played_trace *played, problem *why)
{
    input_state state = played->recording->prepare(played->recording, why);
    played->ended = state == INPUT_DONE;
    if (state != INPUT_READY)
        return played->ended;
    event_sink sink = trace_sink(played->writer);
    rewind(output_stream(played->file));
    played->given = 0;
    return played->recording->apply(played->recording, played->world, &sink, why) &&
           flush_trace(played->writer, why) && flush_output(played->file, why);
}

static bool read_played(void *context, char *bytes, size_t room, size_t *count, problem *why)
{
    played_trace *played = context;
    while (played->given == played->length && !played->ended)
        if (!play_next_batch(played, why))
            return false;
    *count = played->length - played->given < room ? played->length - played->given : room;
    if (*count)
        memcpy(bytes, played->text + played->given, *count);
    played->given += *count;
    return true;
}

// Takes over `file`.
static bool start_playing(played_trace *played, line_reader *file, problem *why)
{
    input_options options = default_input_options();
    played->recording = open_recording(file, &options, why);
    if (!played->recording)
        return false;
    played->file = open_output_in_memory(&played->text, &played->length);
    played->writer = new_trace_writer(played->recording, played->file);
    ovl_world_def def = ovl_default_world_def();
    ovl_status status = ovl_create_world(&def, &played->world);
    return status == OVL_OK || fail(why, "cannot make a world: %s", ovl_status_message(status));
}

line_reader *open_trace_or_recording(const char *path, played_trace **played, problem *why)
{
    line_reader *file = open_lines(path, why);
    size_t count = 0;
    const char *start = file ? peek_bytes(file, 1, &count, why) : NULL;
    if (!start) {
        close_lines(file);
        return NULL;
    }
    if (!starts_recording(start, count))
        return file;
    char *name = format_text("the trace of %s", lines_name(file));
    *played = allocate(1, sizeof **played);
    line_reader *lines =
        start_playing(*played, file, why) ? open_lines_from(name, (byte_source){read_played, *played}) : NULL;
    free(name);
    return lines;
}

void print_played_warnings(const played_trace *played, FILE *out)
{
    for (size_t i = 0; played && i < played->recording->warning_count; i++)
        fprintf(out, "Warning: %s\n", played->recording->warnings[i].text);
}

void close_played_trace(played_trace *played)
{
    if (!played)
        return;
    ovl_destroy_world(played->world);
    if (played->recording) {
        free_trace_writer(played->writer);
        played->recording->close(played->recording);
    }
    discard_output(played->file);
    free(played->text);
    free(played);
}
