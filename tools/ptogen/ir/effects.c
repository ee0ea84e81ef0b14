#include "effects.h"

#include <limits.h>
#include <stdlib.h>

bool is_mutable(const tensor *t)
{
    return t->base->inout || t->base->symmetric;
}

/* A view reads nothing, unless expand will copy it: to make it dense, or into an output. */
bool reads_input(const op *o, int which)
{
    const tensor *t = input_of(o, which);
    if (!t || which > 0 || o->def->first_input == READS_FIRST)
        return t;
    if (is_alias(o))
        return (o->def->needs_dense && !is_dense(t)) || result_of(o)->is_output;
    return o->def->first_input == UPDATES_FIRST;
}

tensor *version_of(tensor *t)
{
    while (!t->inout)
        t = input_of(t->producer, 0);
    return t;
}

static void add_access(list *all, const tensor *buffer, bool writes)
{
    memory_access *a = NEW(memory_access);
    *a = (memory_access){buffer, writes};
    append(all, a);
}

list accesses_of(const op *o)
{
    list all = {0};
    EACH (operand, in, o->in) {
        if (reads_input(o, in_index) && in->tensor->base->symmetric)
            add_access(&all, NULL, false);
        if (reads_input(o, in_index) && in->tensor->base->inout)
            add_access(&all, in->tensor->base, in_index == 0 && updates_input(o));
    }
    if (o->def->effect != NO_EFFECT)
        add_access(&all, NULL, true);
    return all;
}

bool touches_world(const op *o)
{
    const list accesses = accesses_of(o);
    EACH (memory_access, a, accesses)
        if (!a->buffer)
            return true;
    return false;
}

typedef struct {
    op *writer;
    list readers; /* since that write */
} history;

void for_each_conflict(const graph *g, void (*found)(op *earlier, op *later))
{
    map histories = {0};
    EACH (op, o, g->ops) {
        const list accesses = accesses_of(o);
        EACH (memory_access, a, accesses) {
            void **entry = map_entry_for(&histories, a->buffer);
            history *h = *entry = *entry ? *entry : NEW(history);
            if (h->writer && h->writer != o)
                found(h->writer, o);
            if (!a->writes) {
                append(&h->readers, o);
                continue;
            }
            EACH (op, reader, h->readers)
                if (reader != o)
                    found(reader, o);
            *h = (history){.writer = o};
        }
    }
}

/* Ops are sorted by these keys in turn. None decreases along a dependency, so every op still
 * follows those that it needs. */
typedef struct {
    int first_user; /* the least `order` of an op that touches the world and needs it, or is it */
    int last_need;  /* the greatest `order` of such an op that it needs, or is */
    op *op;
} sort_key;

static int compare_keys(const void *first, const void *second)
{
    const sort_key *a = first, *b = second;
    if (a->first_user != b->first_user)
        return a->first_user < b->first_user ? -1 : 1;
    return a->last_need != b->last_need ? a->last_need - b->last_need : a->op->index - b->op->index;
}

/* A print that will be dropped has no place to keep, unless it stands for an output. */
static bool keeps_its_place(const graph *g, const op *o)
{
    if (o->def->effect == PRINTS && !g->options.keep_prints)
        return result_of(o) && result_of(o)->is_output && result_of(o)->base->symmetric;
    return touches_world(o);
}

static sort_key *sort_keys(const graph *g)
{
    sort_key *keys = allocate((size_t)g->ops.count * sizeof *keys);
    EACH (op, o, g->ops) {
        const list needs = dependencies_of(o);
        sort_key *key = &keys[o_index];
        *key =
            keeps_its_place(g, o) ? (sort_key){o->order, o->order, o} : (sort_key){INT_MAX, 0, o};
        EACH (op, earlier, needs)
            if (keys[earlier->index].last_need > key->last_need)
                key->last_need = keys[earlier->index].last_need;
    }
    for (int k = g->ops.count - 1; k >= 0; k--) {
        const list needs = dependencies_of(keys[k].op);
        EACH (op, earlier, needs)
            if (keys[k].first_user < keys[earlier->index].first_user)
                keys[earlier->index].first_user = keys[k].first_user;
    }
    return keys;
}

/* On this rank, or on another by a get or a load. */
static bool reads_symmetric_memory(const op *o)
{
    EACH (operand, in, o->in)
        if (reads_input(o, in_index) && in->tensor->base->symmetric)
            return true;
    return o->def->first_input == REMOTE_FIRST && o->def->results;
}

static const op *earlier_wait(const op *wait, const op *o)
{
    return o && o->def->effect == SYNCHRONISES && (!wait || o->order < wait->order) ? o : wait;
}

/* A read that is moved before a wait that it was listed after would see stale data. That is an
 * error, unless the wait itself asks to follow the read. The sorted ops are in groups, each of
 * which ends with the op that needs the rest. */
static void check_moved_reads(const sort_key *sorted, int count)
{
    const op *wait = NULL;  /* the first listed of the waits that run later */
    const op *mover = NULL; /* the op that ends this group */
    for (int k = count - 1; k >= 0; k--) {
        const op *o = sorted[k].op;
        if (sorted[k].first_user == o->order) {
            wait = earlier_wait(wait, mover);
            mover = o;
        } else if (sorted[k].first_user < o->order) {
            if (mover && wait && wait->order < o->order && reads_symmetric_memory(o))
                error_at(
                    o->where,
                    "this %s reads symmetric memory after the %s on line %d, but the %s on line "
                    "%d, "
                    "which comes before that, needs it; list them in the order that they must run",
                    o->def->name, wait->def->name, wait->where.line, mover->def->name,
                    mover->where.line);
            wait = earlier_wait(wait, o);
        }
    }
}

static bool is_in_listed_order(const graph *g)
{
    int last = 0;
    EACH (op, o, g->ops) {
        if (!keeps_its_place(g, o))
            continue;
        if (o->order < last)
            return false;
        last = o->order;
    }
    return true;
}

void order_effects(graph *g)
{
    if (!is_in_listed_order(g)) {
        sort_key *keys = sort_keys(g);
        qsort(keys, (size_t)g->ops.count, sizeof *keys, compare_keys);
        check_moved_reads(keys, g->ops.count);
        for (int k = 0; k < g->ops.count; k++)
            g->ops.items[k] = keys[k].op;
    }
    EACH (op, o, g->ops)
        o->order = o_index + 1;
}
