#include <criterion/criterion.h>
#include <pto/core.h>
#include <string.h>

Test(backend, is_the_one_that_the_flags_ask_for)
{
    cr_assert(strcmp(PTO_BACKEND_NAME, EXPECTED_BACKEND) == 0);
}
