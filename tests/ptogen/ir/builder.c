/* A graph can be built and compiled with no file. */
#include <criterion/criterion.h>
#include <string.h>

#include "../../../tools/ptogen/generate.h"
#include "../../../tools/ptogen/ir/builder.h"
#include "../../../tools/ptogen/ops/ops.h"

static const place nowhere = {1, 1, NULL};

static void start(void)
{
    start_errors(NULL);
}

TestSuite(builder, .init = start, .fini = release_all);

/* y = sum over each row of x * factors */
static graph *weighted_sums(const float *factors)
{
    graph *g = new_graph("weighted", (options){0});
    const shape rows = {2, {add_symbol(g, "M", true), constant(3)}};
    op *scaled = new_op(&op_mul, nowhere), *sum = new_op(&op_reduce_sum, nowhere);
    add_input(scaled, add_graph_input(g, (input_spec){"x", DT_f32, rows, .where = nowhere}));
    add_input(scaled, add_constant(g, "w", DT_f32, (shape){1, {constant(3)}}, factors, nowhere));
    cr_assert(add_op(g, scaled));
    add_input(sum, result_of(scaled));
    set_attr(sum, "axis")->axes = 1 << 1;
    cr_assert(add_op(g, sum));
    cr_expect_str_eq(type_text(result_of(sum)), "f32 [M]");
    cr_assert(add_graph_output(g, "y", result_of(sum), nowhere) && finish_graph(g, nowhere));
    return g;
}

Test(builder, a_constant_reaches_the_header_and_the_dump)
{
    const float factors[] = {0.5F, -2, 16777215};
    if (setjmp(on_fatal_error))
        cr_assert_fail("a fatal error");
    const char *header = compile_graph(weighted_sums(factors), (request){.product = AS_HEADER});
    cr_assert(header);
    cr_expect(strstr(header, "0.5F, -2.0F, 16777215.0F"));
    cr_expect(strstr(header, "weighted(const pto_f32 *x, pto_f32 *y, int64_t M, void *workspace)"));
    const char *dump = compile_graph(weighted_sums(factors), (request){.product = AS_DUMP});
    cr_expect(strstr(dump, "\"values\": [0.5, -2, 16777215]"));
    cr_expect(generate(NULL, dump, strlen(dump), (request){.product = AS_HEADER}));
}

Test(builder, a_bad_op_is_refused)
{
    graph *g = new_graph("bad", (options){0});
    tensor *x = add_graph_input(g, (input_spec){"x", DT_f32, .where = nowhere});
    op *no_dtype = new_op(&op_cast, nowhere), *one_input = new_op(&op_add, nowhere);
    add_input(no_dtype, x);
    add_input(one_input, x);
    cr_expect_not(add_op(g, no_dtype));
    cr_expect_not(add_op(g, one_input));
    cr_expect_eq(error_count(), 2);
    cr_expect_eq(g->ops.count, 0);
}

Test(builder, break_leaves_a_loop_over_a_list)
{
    const list words = words_of("a b c");
    int seen = 0;
    EACH (const char, word, words) {
        seen++;
        if (equal(word, "b"))
            break;
    }
    cr_expect_eq(seen, 2);
}
