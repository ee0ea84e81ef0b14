#include "code.h"

#include "../ir/bounds.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *buffer_code(const tensor *base)
{
    if (base->slot)
        return format("(pto_%s *)slot%d", dtype_name(base->dtype), base->slot->index);
    const char *name = base->output ? base->output->c_name : base->c_name;
    return name ? name : ""; /* a trial emit comes before there are buffers */
}

const char *address_code(const tensor *t, const expr *offset)
{
    const char *start = buffer_code(t->base);
    offset = offset ? plus(t->offset, offset) : t->offset;
    if (t->may_overhang)
        offset = apply_function(MINIMUM, offset, element_count(&t->base->shape));
    if (equals(offset, 0))
        return start;
    return format(is_constant(offset) || atom_of(offset) ? "%s + %s" : "%s + (%s)", start,
                  expr_code(offset));
}

const char *scalar_code(const operand *s, dtype dt)
{
    if (s->value)
        return expr_code(s->value);
    if (!is_float(dt))
        return strcmp(s->number, "-9223372036854775808") == 0 ? "INT64_MIN"
               : dt == DT_u64                                 ? format("%sU", s->number)
                                                              : s->number;
    const double value = strtod(s->number, NULL);
    if (!isfinite(dt == DT_f64 ? value : (double)(float)value))
        return isnan(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY";
    return strpbrk(s->number, ".e") ? s->number : format("%s.0", s->number);
}

const char *constant_code(const char *prefix, const char *word)
{
    text t = {0};
    appendf(&t, "%s", prefix);
    for (; *word; word++)
        appendf(&t, "%c", toupper((unsigned char)*word));
    return t.data;
}

static const char *listed(function *f, const shape *s)
{
    text t = {0};
    for (int k = 0; k < s->rank; k++)
        append_item(&t, f ? number_parameter(f, s->at[k]) : expr_code(s->at[k]));
    return s->rank ? t.data : "1";
}

const char *layout_code(function *f, const shape *extents, const shape *strides)
{
    const tensor t = {.shape = *extents, .strides = *strides};
    const char *sizes = listed(f, extents);
    return is_dense(&t) ? format("pto_dense(%s)", sizes)
                        : format("pto_strided(%d, (int64_t[]){%s}, (int64_t[]){%s})", extents->rank,
                                 sizes, listed(f, strides));
}

shape broadcast_strides(const tensor *t, const shape *extents)
{
    shape strides = {.rank = extents->rank};
    for (int k = 0; k < extents->rank; k++)
        strides.at[extents->rank - 1 - k] =
            is_repeated(extent_from_end(&t->shape, k), extent_from_end(extents, k))
                ? constant(0)
                : extent_from_end(&t->strides, k);
    return strides;
}

void emit_zeros(function *f, const tensor *t)
{
    line(f, "ptogen_zero(%s, %s);", address_code(t, NULL),
         expr_code(times(constant(dtype_bytes(t->dtype)), element_count(&t->shape))));
}

void emit_permutation(function *f, int rank, const int *perm)
{
    text axes = {0};
    for (int k = 0; k < rank; k++)
        append_item(&axes, format("%d", perm ? perm[k] : k));
    line(f, "const int perm[] = {%s};", rank ? axes.data : "0");
}

void emit_copy_into(function *f, const tensor *to, const shape *offset, const tensor *from)
{
    line(f, "{");
    line(f, "const pto_layout to = %s;", layout_code(NULL, &from->shape, &to->strides));
    line(f, "const pto_layout from = %s;", layout_code(NULL, &from->shape, &from->strides));
    emit_permutation(f, from->shape.rank, NULL);
    line(f, "pto_tpermute(%s, &to, %s, &from, perm);",
         address_code(to, offset ? offset_in(to, offset) : NULL), address_code(from, NULL));
    line(f, "}");
}

const char *emit_index_checks(function *f, const op *o, const expr *extent)
{
    const tensor *indices = input_of(o, 1);
    const char *index = format("(int64_t)(%s)[ptogen_k]", address_code(indices, NULL));
    if (attr(o, "from_end")->flag && is_signed(indices->dtype))
        index = format("%s + (%s < 0 ? %s : 0)", index, index, expr_code(extent));
    line(f, "for (int64_t ptogen_k = 0; ptogen_k < %s; ptogen_k++)",
         expr_code(element_count(&indices->shape)));
    line(f, "    PTOGEN_REQUIRE(ptogen_is_index(%s, %s));", index, expr_code(extent));
    return index;
}
