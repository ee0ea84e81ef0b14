/* Groups the elementwise ops of a nest into maps, so that what passes between them stays in
 * registers. A map is named by its root: its last op, which may be a reduction.
 *
 * It goes from the last op to the first. An op joins a map if that holds all its users. */
#include "passes.h"

enum { MAX_SOURCES = 6, MAX_MAP_OPS = 48 }; /* the first is pto_tmap's limit */

static bool fits_lanes(dtype dt)
{
    return compute_dtype(dt) == DT_f32;
}

static bool is_mappable(const op *o)
{
    if (!o->def->lanes || !(fits_lanes(result_of(o)->dtype) || o->def->compares))
        return false;
    EACH (operand, in, o->in)
        if (in->tensor && !fits_lanes(in->tensor->dtype) && !is_integer(in->tensor->dtype))
            return false;
    return !o->def->allows_map || o->def->allows_map(o);
}

/* The map that holds all the users of an op's result, if there is one. */
static op *map_of_users(const op *o)
{
    const tensor *t = result_of(o);
    op *root = t->stored || !t->users.count ? NULL : ((const op *)t->users.items[0])->map_root;
    EACH (op, user, t->users)
        if (user->map_root != root)
            return NULL;
    return root;
}

/* A column is left out of a wider map, which would compute it again for each element. */
static bool join_map(op *o, op *root)
{
    if (!root || root->map_ops.count == MAX_MAP_OPS || o->def->pattern != ELEMENTWISE)
        return false;
    const shape domain = domain_of(root);
    if (!same_shape(&result_of(o)->shape, &domain))
        return false;
    o->map_root = root;
    append(&root->map_ops, o);
    if (map_sources(root).count <= MAX_SOURCES)
        return true;
    root->map_ops.count--;
    o->map_root = NULL;
    return false;
}

void form_maps(step *s)
{
    for (int k = s->ops.count - 1; k >= 0; k--) {
        op *o = s->ops.items[k];
        if (is_mappable(o) && !join_map(o, map_of_users(o)) && !o->def->compares) {
            o->map_root = o;
            append(&o->map_ops, o);
        }
    }
    /* A single tile op is as fast, and quicker to compile. */
    EACH (op, o, s->ops) {
        if (o->map_ops.count == 1 && !o->def->prefers_map) {
            o->map_root = NULL;
            o->map_ops.count = 0;
        }
        reverse(&o->map_ops);
    }
}
