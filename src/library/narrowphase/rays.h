// A point against the faces of a part. Private to this folder.
#pragma once

#include "narrowphase/accuracy.h"
#include "narrowphase/part.h"

// Settles the cast of a mover with no size if it plainly misses the target, or plainly enters one face from
// outside. Then `time` and `normal` are set.
ovl_verdict ovl_try_ray(const ovl_part_pair *pair, double *time, ovl_vec3 *normal);

// ovl_meet for a point and a mesh, if each triangle on its way is as plain as that.
ovl_verdict ovl_try_ray_at_mesh(const ovl_path *path, const ovl_volume *target, ovl_meeting *meeting);

// The faces of a part that pass within `tolerance` of a point of it, most against `travel` first.
void ovl_find_faces(const ovl_part *part, ovl_vec3 point, double tolerance, ovl_vec3 travel,
                    ovl_faces *faces);

// The rule for a point that has met `part` at `point`. From outside, it takes the normal of the face most
// against the move, if there is a face. Returns what ovl_meeting.edge_blur should be.
double ovl_apply_point_rule(const ovl_part *part, ovl_vec3 point, double tie, ovl_vec3 travel,
                            bool penetrating, ovl_vec3 *normal);
