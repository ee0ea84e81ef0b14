/* What ops do to state that other ops can see. Most ops only turn inputs into results, and may run
 * in any order that gives them their inputs. The others touch a resource:
 *
 *   - the world: other ranks, the symmetric memory that they can write, and standard output;
 *   - the buffer of an inout input.
 *
 * Two ops conflict if they touch one resource and either of them writes it. The builder puts such
 * ops in the order that the user listed them, expand ties them together with `after`, and verify
 * checks after each pass that they have kept that order. */
#ifndef PTOGEN_EFFECTS_H
#define PTOGEN_EFFECTS_H

#include "op.h"

typedef struct {
    const tensor *buffer; /* an inout input, or null for the world */
    bool writes;
} memory_access;

list accesses_of(const op *o); /* of memory_access */
bool touches_world(const op *o);

/* Whether its elements can change while the graph runs. */
bool is_mutable(const tensor *t);
/* Whether the op looks at the elements of that input, rather than only at where they are. */
bool reads_input(const op *o, int which);
/* For a tensor in an inout buffer, which value of it this is or is a view of: the input itself, or
 * the result of an update. */
tensor *version_of(tensor *t);

/* Calls `found` for the pairs of conflicting ops from whose order all others follow. */
void for_each_conflict(const graph *g, void (*found)(op *earlier, op *later));

/* Sorts the ops so that those that touch the world run as they were listed, unless one needs a
 * later one, and renumbers their `order` to match. */
void order_effects(graph *g);

#endif
