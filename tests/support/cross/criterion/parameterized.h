/* Criterion's parameterised tests, as one test that loops over its parameters. */
#ifndef TESTS_CROSS_PARAMETERIZED_H
#define TESTS_CROSS_PARAMETERIZED_H

#include "criterion.h"

struct criterion_test_params {
    size_t size;
    void *params;
    size_t length;
};

#define cr_make_param_array(type, array, length)                                                   \
    ((struct criterion_test_params){sizeof(type), array, length})

#define ParameterizedTestParameters(suite, name)                                                   \
    static struct criterion_test_params suite##_##name##_parameters(void)

#define ParameterizedTest(parameter, suite, name)                                                  \
    static void suite##_##name##_once(parameter);                                                  \
    Test(suite, name)                                                                              \
    {                                                                                              \
        const struct criterion_test_params all = suite##_##name##_parameters();                    \
        for (size_t k = 0; k < all.length; k++)                                                    \
            suite##_##name##_once((void *)((char *)all.params + k * all.size));                    \
    }                                                                                              \
    static void suite##_##name##_once(parameter)

#endif
