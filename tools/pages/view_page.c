#include "pages/view_page.h"

#include "pages/moments.h"
#include "pages/page.h"
#include "support/numbers.h"

#include <inttypes.h>

enum {
    // A world that needs more has far too many shapes or overlaps to show. Refusing its memory is what
    // stops it in the middle of a batch, which could otherwise take minutes.
    MOST_WORLD_BYTES = 192 << 20,

    // Looking at every component after every operation is quadratic, so such looks are paid for from
    // an allowance, counted in components: small scenes show every line, and large ones a sample.
    // Lines that add components have one, and lines with events another, so that neither building a large
    // level nor moving about in it can use up what the later lines need.
    BUILDING_ALLOWANCE = 1000000,
    PLAIN_ALLOWANCE = 2000000,
    EVENTFUL_ALLOWANCE = 10000000,
    ALLOWANCE_PER_OPERATION = 4,

    // Frames in which little moves add little to the page, but still take time.
    LOOKS_PER_BYTE = 2,

    // A pose may be only two letters, but it takes much more of a browser's memory.
    LEAST_BYTES_PER_POSE = 10
};

typedef enum excess {
    FITS,
    TOO_MANY_COMPONENTS,
    TOO_MANY_FACES,
    TOO_MUCH_MEMORY,
    TOO_MANY_BYTES
} excess;

typedef struct filming {
    input *source;
    const view_options *options;
    FILE *out;
    view_summary *summary;
    ovl_world *world;
    moment_tape tape;

    size_t world_bytes, page_bytes, looked_at;
    size_t building_allowance, plain_allowance, eventful_allowance;
    size_t component_count; // after the latest batch
    int64_t steps, moments;
    int64_t frame;          // of the latest batch
    int64_t waiting_events; // recorded for the coming moment
    bool frame_is_open;     // the latest moment came before its frame's step
    excess excess;
} filming;

static void *allocate_within_limit(void *context, size_t size, size_t alignment)
{
    filming *film = context;
    void *memory = NULL;
    if (size > MOST_WORLD_BYTES - film->world_bytes)
        film->excess = TOO_MUCH_MEMORY;
    else if (posix_memalign(&memory, alignment < sizeof memory ? sizeof memory : alignment, size) == 0)
        film->world_bytes += size;
    return memory;
}

static void release(void *context, void *memory, size_t size)
{
    filming *film = context;
    film->world_bytes -= size;
    free(memory);
}

static size_t bytes_left(const filming *film)
{
    size_t used = film->page_bytes + film->tape.names.text.count;
    return used < film->options->most_bytes ? film->options->most_bytes - used : 0;
}

static bool take_events(void *context, const ovl_events *events, problem *why)
{
    (void)why;
    filming *film = context;
    if (events->frame < film->options->first_frame)
        return true;
    film->waiting_events += (int64_t)events->count;
    if (recorded_bytes(&film->tape) + events->count * strlen("0,0,0,0,") > bytes_left(film))
        film->excess = TOO_MANY_BYTES;
    else
        record_events(&film->tape, events);
    return true;
}

static bool take_query(void *context, const query *asked, problem *why)
{
    (void)why;
    filming *film = context;
    if (asked->frame < film->options->first_frame || film->excess != FITS)
        return true;
    film->waiting_events += asked->answer_count > 0 ? (int64_t)asked->answer_count : 1;
    if (asked->geometry && ovl_get_geometry_info(asked->geometry).face_count > MOST_FACES)
        film->excess = TOO_MANY_FACES;
    else if (recorded_bytes(&film->tape) > bytes_left(film))
        film->excess = TOO_MANY_BYTES;
    else
        record_query(&film->tape, asked);
    return true;
}

static size_t count_components(const filming *film)
{
    size_t count = 0;
    ovl_get_components(film->world, NULL, 0, &count);
    return count;
}

static void take_moment(filming *film, bool ends_frame)
{
    record_world(&film->tape, ends_frame, bytes_left(film));
    size_t count = film->tape.components.count;
    size_t bytes = recorded_bytes(&film->tape);
    film->looked_at += count;
    if (film->tape.faces > MOST_FACES)
        film->excess = TOO_MANY_FACES;
    else if (bytes >= bytes_left(film) || film->looked_at / LOOKS_PER_BYTE > film->options->most_bytes ||
             film->tape.poses * LEAST_BYTES_PER_POSE > film->options->most_bytes)
        film->excess = TOO_MANY_BYTES;
    if (film->excess != FITS || (bytes == 0 && !ends_frame))
        return;

    if (film->moments++ > 0)
        fputc(',', film->out);
    film->page_bytes += write_moment(&film->tape, film->frame, ends_frame, film->out) + 1;
    film->summary->frames += !film->frame_is_open;
    film->frame_is_open = !ends_frame;
    film->summary->events += film->waiting_events;
    film->waiting_events = 0;
    if (count > film->summary->most_components)
        film->summary->most_components = count;
}

static bool film_batch(filming *film, problem *why)
{
    const event_sink sink = {.on_events = take_events, .on_query = take_query, .context = film};
    bool applied = film->source->apply(film->source, film->world, &sink, why);
    bool stepped = film->source->steps > film->steps;
    film->steps = film->source->steps;
    film->tape.batches++;
    film->frame = ovl_frame(film->world) - (applied && stepped);
    if (!applied || film->excess != FITS)
        return film->excess != FITS;
    if (film->frame < film->options->first_frame)
        return true;

    size_t count = count_components(film);
    film->plain_allowance += ALLOWANCE_PER_OPERATION;
    size_t *allowance = count > film->component_count ? &film->building_allowance : &film->plain_allowance;
    if (count > *allowance && film->waiting_events > 0)
        allowance = &film->eventful_allowance;
    film->component_count = count;
    if (count > VIEW_MAX_COMPONENTS) {
        film->excess = TOO_MANY_COMPONENTS;
    } else if (stepped) {
        take_moment(film, true);
    } else if (count <= *allowance) {
        *allowance -= count;
        take_moment(film, false);
    } else {
        film->tape.has_skipped = true;
    }
    return true;
}

static bool film_input(filming *film, problem *why)
{
    input_state state = INPUT_READY;
    while (film->excess == FITS && (state = film->source->prepare(film->source, why)) == INPUT_READY)
        if (!film_batch(film, why))
            return false;
    if (state == INPUT_DONE && film->frame >= film->options->first_frame)
        take_moment(film, false); // whatever the allowance has passed over
    return state != INPUT_FAILED;
}

static bool has_whole_frame(const filming *film)
{
    return film->summary->frames > (film->frame_is_open ? 1 : 0);
}

static void describe_excess(const filming *film, problem *advice)
{
    static const char smaller[] = "Use a smaller count, such as crowd:2000, or a part of the file";
    char limit[NUMBER_ROOM];
    with_commas(VIEW_MAX_COMPONENTS, limit);
    if (film->excess == TOO_MANY_COMPONENTS)
        fail(advice, "frame %" PRId64 " has more than the %s components that a page can show. %s",
             film->frame, limit, smaller);
    else if (film->excess == TOO_MANY_FACES)
        fail(advice,
             "frame %" PRId64 " has more than the %s triangles that a page can show, counting each use of a "
             "geometry. Use a part of the level",
             film->frame, with_commas(MOST_FACES, limit));
    else if (film->excess == TOO_MUCH_MEMORY)
        fail(advice,
             "frame %" PRId64 " has too many components or overlaps for a page, which shows up to %s. %s",
             film->frame, limit, smaller);
    else if (!has_whole_frame(film))
        fail(advice, "frame %" PRId64 " alone is more than a page of %g MB holds. %s, or raise --max-size",
             film->frame, (double)film->options->most_bytes / 1e6, smaller);
    else
        fail(advice,
             "a page of %g MB is full at frame %" PRId64 ". See the rest with --from %" PRId64
             ", or raise --max-size",
             (double)film->options->most_bytes / 1e6, film->frame, film->frame);
}

static bool finish_page(filming *film, problem *why)
{
    const view_options *options = film->options;
    view_summary *summary = film->summary;
    summary->trimmed = film->excess != FITS;
    if (summary->trimmed)
        describe_excess(film, &summary->advice);

    // Part of a frame is worth showing if it is a long run of moves, but not if it is half a world.
    bool is_worth_showing = film->excess == TOO_MANY_BYTES ? film->moments > 0 : has_whole_frame(film);
    if (summary->trimmed && !is_worth_showing)
        return fail(why, "%s: %s", options->name, summary->advice.text);
    if (film->moments == 0 && film->frame < options->first_frame)
        return fail(why, "%s: it ends in frame %" PRId64 ", before --from %" PRId64, options->name,
                    film->frame, options->first_frame);
    if (summary->most_components == 0)
        return fail(why, "%s: there are no components to show", options->name);

    fputs("],\"names\":", film->out);
    write_names(&film->tape.names, film->out);
    fputs(",\"title\":", film->out);
    write_page_json(film->out, page_file_name(options->name));
    fputs(",\"trimmed\":", film->out);
    write_page_json(film->out, page_text(summary->advice.text));
    fputs(",\"shortfall\":", film->out);
    const problem *shortfall = options->shortfall ? options->shortfall() : NULL;
    write_page_json(film->out, page_text(shortfall ? shortfall->text : ""));
    fputs(",\"channels\":", film->out);
    write_names(film->source->channels, film->out);
    fputc('}', film->out);
    write_page_end(film->out, view_html);
    return true;
}

bool write_view_page(input *source, const view_options *options, FILE *out, view_summary *summary,
                     problem *why)
{
    *summary = (view_summary){0};
    filming film = {.source = source,
                    .options = options,
                    .out = out,
                    .summary = summary,
                    .building_allowance = BUILDING_ALLOWANCE,
                    .plain_allowance = PLAIN_ALLOWANCE,
                    .eventful_allowance = EVENTFUL_ALLOWANCE};
    ovl_world_def def = ovl_default_world_def();
    def.allocator = (ovl_allocator){allocate_within_limit, release, &film};
    ovl_status status = ovl_create_world(&def, &film.world);
    if (status != OVL_OK)
        return fail(why, "%s", ovl_status_message(status));
    film.tape = (moment_tape){.source = source, .world = film.world};

    write_page_start(out, view_html);
    fputs("{\"moments\":[", out);
    bool written = film_input(&film, why) && finish_page(&film, why);
    free_tape(&film.tape);
    ovl_destroy_world(film.world);
    return written;
}
