#include "script.h"

#include <inttypes.h>

static void print_statuses(FILE *out, unsigned statuses)
{
    for (unsigned status = OVL_OK + 1; status <= OVL_ERROR_CORRUPT; status++)
        if (statuses & STATUS_BIT(status))
            fprintf(out, " (refused: %s)", ovl_status_message((ovl_status)status));
}

static void print_call(FILE *out, const call *made)
{
    if (made->op.kind == OP_CREATE)
        fprintf(out, "c%d = ", made->new_component);
    if (made->op.kind == OP_CREATE_ACTOR || (made->op.kind == OP_CREATE && made->op.actor == NOBODY))
        fprintf(out, "a%d = ", made->new_actor);
    print_operation(out, &made->op);
    if (!made->expected.carried_out)
        print_statuses(out, made->expected.statuses);
    else if (made->expected.statuses != STATUS_BIT(OVL_OK))
        fprintf(out, " (passes the link limit)");
}

void print_turn(FILE *out, const script *s, size_t index)
{
    const turn *t = &s->turns.items[index];
    int indent = 0;
    if (t->max_links != (index > 0 ? t[-1].max_links : 0))
        fprintf(out, "       (max_links becomes %" PRIu64 ")\n", t->max_links);
    for (size_t i = t->first_cue; i < t->end_cue; i++) {
        const cue *next = &s->cues.items[i];
        if (next->kind == CUE_LEAVE) {
            indent -= 4;
            continue;
        }
        fprintf(out, "%6zu %*s", i, indent, "");
        if (next->kind == CUE_CALL) {
            print_call(out, next->call);
        } else {
            fprintf(out, "  on ");
            print_event(out, next->event);
            indent += 4;
        }
        fprintf(out, "\n");
    }
    for (size_t i = t->first_event; i < t->end_event; i++) {
        fprintf(out, "         posts ");
        print_event(out, &s->events.items[i]);
        fprintf(out, "\n");
    }
}
