#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "src/input/number.h"

static void check(const char *text, enum decimal_mark mark, int64_t digits, int decimals,
                  const char *rest)
{
    struct str left = str_of(text);
    struct printed_number number;
    assert_int_equal(number_take(&left, mark, &number), NUMBER_OK);
    assert_int_equal(number.digits, digits);
    assert_int_equal(number.decimals, decimals);
    assert_string_equal(left.ptr, rest);
}

static enum number_status status_of(const char *text)
{
    struct str left = str_of(text);
    return number_take(&left, MARK_UNKNOWN, &(struct printed_number){0});
}

static void clear_spellings_need_no_mark(void **state)
{
    (void)state;
    check("  1907 s", MARK_UNKNOWN, 1907, 0, "s");
    check("1 907 s", MARK_UNKNOWN, 1907, 0, "s");
    check("1\u00a0907\u202fs", MARK_UNKNOWN, 1907, 0, "s");
    check("1'907", MARK_UNKNOWN, 1907, 0, "");
    check("15,655,333", MARK_UNKNOWN, 15655333, 0, "");
    check("15.655.333", MARK_UNKNOWN, 15655333, 0, "");
    check("1,23,45,678", MARK_UNKNOWN, 12345678, 0, "");
    check("12,5 %", MARK_UNKNOWN, 125, 1, "%");
    check("1.234,5", MARK_UNKNOWN, 12345, 1, "");
    check("0.125", MARK_UNKNOWN, 125, 3, "");
    check("1234,567", MARK_UNKNOWN, 1234567, 3, "");
    check("1.23E+08", MARK_UNKNOWN, 123, -6, "");
    check("1.200E+03", MARK_UNKNOWN, 1200, 0, "");
    check("1.200E+03", MARK_NONE, 1200, 0, "");
    check("1,250e-01 s", MARK_NONE, 1250, 4, "s");
}

static void one_group_takes_the_mark_of_the_file(void **state)
{
    (void)state;
    assert_int_equal(status_of("1,907"), NUMBER_AMBIGUOUS);
    check("1,907", MARK_POINT, 1907, 0, "");
    check("1,907", MARK_COMMA, 1907, 3, "");
    check("1.907", MARK_POINT, 1907, 3, "");
    check("1.907", MARK_NONE, 1907, 0, "");
}

static void a_number_ends_where_its_grouping_does(void **state)
{
    (void)state;
    check("12 34", MARK_UNKNOWN, 12, 0, "34");
    check("12\t345", MARK_UNKNOWN, 12, 0, "345");
    check("5,275   99%", MARK_POINT, 5275, 0, "99%");
    check("1,275 100%", MARK_POINT, 1275, 0, "100%");
    check("1,2345678", MARK_NONE, 12345678, 7, "");
    check("1,234,567", MARK_NONE, 1234567, 0, "");
    check("7.", MARK_UNKNOWN, 7, 0, ".");
}

static void bad_numbers_are_told_apart(void **state)
{
    (void)state;
    assert_int_equal(status_of(""), NUMBER_MISSING);
    assert_int_equal(status_of("-5"), NUMBER_MISSING);
    assert_int_equal(status_of("9223372036854775807"), NUMBER_OK);
    assert_int_equal(status_of("9223372036854775808"), NUMBER_TOO_LARGE);
    assert_int_equal(status_of("1e+100"), NUMBER_TOO_LARGE);
}

static void spellings_prove_a_mark(void **state)
{
    (void)state;
    assert_int_equal(number_mark_of(STR("12.5")), MARK_POINT);
    assert_int_equal(number_mark_of(STR("1.234.567")), MARK_COMMA);
    assert_int_equal(number_mark_of(STR("1,234")), MARK_UNKNOWN);
    assert_int_equal(number_mark_in(STR("1.234 ms (12,5%)")), MARK_COMMA);
}

static void scaling_gives_the_worth_of_the_last_digit(void **state)
{
    (void)state;
    int64_t value, step;
    assert_true(number_scale((struct printed_number){493, 2}, 1000000000, &value, &step));
    assert_int_equal(value, 4930000000);
    assert_int_equal(step, 10000000);
    assert_true(number_scale((struct printed_number){25, 1}, 1, &value, &step));
    assert_int_equal(value, 3);
    assert_int_equal(step, 0);
    assert_false(number_scale((struct printed_number){INT64_MAX, 0}, 2, &value, &step));
    assert_false(number_scale((struct printed_number){1, -30}, 1, &value, &step));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clear_spellings_need_no_mark),
        cmocka_unit_test(one_group_takes_the_mark_of_the_file),
        cmocka_unit_test(a_number_ends_where_its_grouping_does),
        cmocka_unit_test(bad_numbers_are_told_apart),
        cmocka_unit_test(spellings_prove_a_mark),
        cmocka_unit_test(scaling_gives_the_worth_of_the_last_digit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
