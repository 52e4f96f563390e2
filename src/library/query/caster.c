#include "query/caster.h"

// Only the triangles of one component can tie in both time and creation.
static bool comes_before(const ovl_scene *scene, const ovl_contact *contact, uint32_t component,
                         const ovl_contact *others, uint32_t other)
{
    uint64_t rank = ovl_time_rank(contact->time), other_rank = ovl_time_rank(others->time);
    if (rank != other_rank)
        return rank < other_rank;
    return component != other ? ovl_created_before(scene, component, other)
                              : contact->triangle < others->triangle;
}

bool ovl_hit_comes_before(const void *scene, const void *a, const void *b)
{
    const ovl_hit *first = a, *second = b;
    return comes_before(scene, &first->contact, first->component.index, &second->contact,
                        second->component.index);
}

typedef struct inquiry {
    const ovl_view *view;
    ovl_junction junction;
} inquiry;

static double join(void *context, uint32_t component)
{
    inquiry *self = context;
    if (ovl_sees(self->view, component)) {
        ovl_volume body = ovl_volume_in(self->view, component);
        ovl_join(&self->junction, &body);
    }
    return 1;
}

// The normal for a point that met an edge, given all that the view sees there.
static ovl_vec3 junction_normal(const ovl_caster *caster, uint32_t component, const ovl_meeting *meeting)
{
    ovl_view view = caster->view;
    view.candidates = NULL; // the point is blurred, so it may reach past them
    inquiry self = {.view = &view};
    ovl_volume body = view.lone ? *view.lone : ovl_volume_in(&caster->view, component);
    ovl_begin_junction(&self.junction, caster->path.travel, &body, meeting);
    ovl_volume dot = ovl_point_volume(meeting->contact.point);
    if (view.lone)
        ovl_join(&self.junction, &body);
    else
        ovl_search_view(&view, &dot, (ovl_vec3){0, 0, 0}, self.junction.blur, join, &self);
    return ovl_junction_normal(&self.junction);
}

bool ovl_take_meeting(ovl_caster *caster, uint32_t component, ovl_meeting *meeting)
{
    if (meeting->edge_blur > 0 && caster->path.entering) {
        ovl_vec3 normal = junction_normal(caster, component, meeting);
        if (!ovl_heads_into(caster->path.travel, normal))
            return false;
        if (meeting->contact.penetrating)
            meeting->contact.normal = normal;
    }
    if (caster->nearest == OVL_NONE || comes_before(caster->view.scene, &meeting->contact, component,
                                                    &caster->first.contact, caster->nearest)) {
        caster->nearest = component;
        caster->first = *meeting;
    }
    return true;
}

double ovl_cast_for_nearest(ovl_caster *caster, uint32_t component)
{
    ovl_meeting meeting;
    ovl_volume body = ovl_volume_in(&caster->view, component);
    if (ovl_meet(&caster->path, &body, &meeting) && ovl_take_meeting(caster, component, &meeting))
        caster->path.limit =
            caster->path.any ? -1 : ovl_min(caster->path.limit, ovl_latest_tie(meeting.contact.time));
    return caster->path.limit;
}

bool ovl_finish_cast(ovl_caster *caster)
{
    if (caster->nearest == OVL_NONE)
        return false;
    if (caster->first.edge_blur > 0 && !caster->first.contact.penetrating)
        caster->first.contact.normal = junction_normal(caster, caster->nearest, &caster->first);
    return true;
}
