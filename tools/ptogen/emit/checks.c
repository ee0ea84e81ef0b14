#include "checks.h"

static bool is_new(map *seen, const void *key, size_t bytes)
{
    void **found = map_entry(seen, key, bytes);
    return !*found && (*found = seen);
}

static void check(checker *c, const expr *value, bool is_zero);

void guard_expr(checker *c, const expr *value)
{
    if (is_constant(value) || !is_new(&c->guarded, &value, sizeof(void *)))
        return;
    EACH_ATOM (a, value) {
        if (!a->a)
            continue;
        guard_expr(c, a->a);
        guard_expr(c, a->b);
        if (is_division(a->kind))
            check(c, minus(a->b, constant(1)), false);
    }
    if (!atom_of(value))
        line(value->reads ? c->late : c->early, "PTOGEN_REQUIRE(%s < PTOGEN_MOST);",
             expr_size_code(value));
}

static void check(checker *c, const expr *value, bool is_zero)
{
    const uintptr_t key[] = {(uintptr_t)value, is_zero};
    if (is_constant(value) || !is_new(&c->checked, key, sizeof key))
        return;
    guard_expr(c, value);
    line(value->reads ? c->late : c->early, "PTOGEN_REQUIRE(%s %s 0);", expr_code(value),
         is_zero ? "==" : ">=");
}

void guard_tensor(checker *c, const tensor *t)
{
    const expr *count = constant(1);
    for (int k = 0; k < t->shape.rank; k++)
        count = equals(t->shape.at[k], 0) ? count : times(count, t->shape.at[k]);
    guard_expr(c, count);
    guard_expr(c, t->offset);
}

void guard_op(checker *c, const op *o)
{
    const list exprs = exprs_of(o);
    expr_place = o->where;
    EACH (condition, needed, o->conditions)
        check(c, needed->value, needed->is_zero);
    EACH (const expr, value, exprs)
        guard_expr(c, value);
    EACH (tensor, t, o->out)
        guard_tensor(c, t);
}
