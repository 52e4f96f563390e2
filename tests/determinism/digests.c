// Prints a line for each workload that must be the same from every compiler, processor, kernel and
// thread count. It needs only libc, so that it can be cross-built; .ci/determinism compares the lines.
#include "bench/workloads/catalogue.h"
#include "bench/workloads/hashing.h"
#include "support/numbers.h"

#include <inttypes.h>
#include <stdlib.h>

static const char usage[] = "usage: digests KERNEL THREADS COUNT FRAMES [WORKLOAD...]";

typedef struct digest {
    uint64_t begins, ends;
    uint64_t checksum; // blind to order, as the benchmarks have it
    uint64_t ordered;  // of every bit of every event, in order
} digest;

static void absorb(digest *sum, uint64_t bits)
{
    sum->ordered = splitmix(sum->ordered + SPLITMIX_GAMMA + bits);
}

static void absorb_double(digest *sum, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    absorb(sum, bits);
}

static void absorb_contact(digest *sum, const ovl_contact *contact)
{
    const ovl_vec3 vectors[] = {contact->location, contact->normal, contact->point};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) {
        absorb_double(sum, vectors[i].x);
        absorb_double(sum, vectors[i].y);
        absorb_double(sum, vectors[i].z);
    }
    absorb_double(sum, contact->time);
    absorb(sum, contact->penetrating);
    absorb(sum, contact->triangle);
}

static bool absorb_events(void *context, const ovl_events *events, problem *why)
{
    (void)why;
    digest *sum = context;
    absorb(sum, (uint64_t)events->frame);
    for (size_t i = 0; i < events->count; i++) {
        const ovl_event *event = &events->items[i];
        absorb(sum, (uint64_t)event->kind << 16 | event->flags);
        absorb(sum, event->self.user_data);
        absorb(sum, event->other.user_data);
        if (event->kind == OVL_EVENT_HIT || event->flags & OVL_EVENT_SWEPT)
            absorb_contact(sum, &events->contacts[event->contact]);

        bool begin = event->kind == OVL_EVENT_BEGIN;
        if (!begin && event->kind != OVL_EVENT_END)
            continue;
        *(begin ? &sum->begins : &sum->ends) += 1;
        sum->checksum += event_hash(events->frame, begin, (uint32_t)event->self.user_data,
                                    (uint32_t)event->other.user_data);
    }
    return true;
}

static void require(bool holds, const char *message)
{
    if (holds)
        return;
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static void print_digest(const char *name, const char *count, const input_options *options,
                         const ovl_world_def *def)
{
    char spec[128];
    snprintf(spec, sizeof spec, "%s:%s", name, count);
    problem why = {{0}};
    input *workload = open_workload(spec, options, &why);
    require(workload, why.text);
    ovl_world *world = NULL;
    ovl_status status = ovl_create_world(def, &world);
    require(status == OVL_OK, ovl_status_message(status));
    require(def->simd == OVL_SIMD_AUTO || ovl_get_stats(world).simd == def->simd, "another kernel is in use");

    digest sum = {0};
    event_sink sink = {.on_events = absorb_events, .context = &sum};
    while (workload->prepare(workload, &why) == INPUT_READY)
        require(workload->apply(workload, world, &sink, &why), why.text);
    require(workload->steps == options->frames, why.text);

    printf("%-20s %8" PRIu64 " %8" PRIu64 " %016" PRIx64 " %016" PRIx64 " %016" PRIx64 "\n", spec, sum.begins,
           sum.ends, sum.checksum, sum.ordered, ovl_state_hash(world));
    ovl_destroy_world(world);
    workload->close(workload);
}

static ovl_simd kernel_named(const char *name)
{
    ovl_simd simd = OVL_SIMD_AUTO;
    while (ovl_simd_name(simd) && strcmp(ovl_simd_name(simd), name) != 0)
        simd++;
    require(ovl_simd_name(simd), "there is no such kernel");
    return simd;
}

int main(int argc, char **argv)
{
    input_options options = default_input_options();
    uint64_t threads = 0;
    require(argc >= 5 && parse_unsigned(argv[2], &threads) && parse_integer(argv[4], &options.frames), usage);
    ovl_world_def def = ovl_default_world_def();
    def.simd = kernel_named(argv[1]);
    def.threads = (uint32_t)threads;

    for (int i = 5; i < argc; i++)
        print_digest(argv[i], argv[3], &options, &def);
    for (size_t i = 0; argc == 5 && workload_name(i); i++)
        print_digest(workload_name(i), argv[3], &options, &def);
    return EXIT_SUCCESS;
}
