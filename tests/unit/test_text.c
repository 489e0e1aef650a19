/* Numbers, units and names, as text. */
#include "tests/unit/support.h"

#include <locale.h>

#include "src/analysis/names.h"
#include "src/base/text.h"
#include "src/report/caption.h"

static void decimals_keep_every_digit(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int power;
        int64_t value;
    } cases[] = {{"4203669603187.439", 3, 4203669603187439},
                 {"1.2807102817000e+04", 9, 12807102817000},
                 {"-0.0001", 9, -100000},
                 {".5", 0, 1},
                 {"0.49", 0, 0},
                 {"7.", 1, 70},
                 {"0.151569229", 9, 151569229},
                 {"12.34567891", 9, 12345678910},
                 {"1.234567891", 8, 123456789},
                 {"1.2345678e1", 9, 12345678000},
                 {"5e-4", 3, 1},
                 {"9223372036854775807", 0, INT64_MAX}};
    int64_t value;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(str_to_scaled(str_of(cases[i].text), cases[i].power, &value));
        assert_int_equal(value, cases[i].value);
    }
    static const char *const refused[] = {
        "", ".", "-", "1e", "1,5", "0x10", "9223372036854775808", "1e19"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(str_to_scaled(str_of(refused[i]), 0, &value));
}

static void values_have_three_significant_digits(void **state)
{
    (void)state;
    assert_string_equal(format_value(1907000000000, UNIT_NS).text, "1,907 s");
    assert_string_equal(format_value(83551, UNIT_NS).text, "83.6 µs");
    assert_string_equal(format_value(999600, UNIT_NS).text, "1.00 ms");
    assert_string_equal(format_value(29000000000, UNIT_NS).text, "29 s");
    assert_string_equal(format_value(29010000000, UNIT_NS).text, "29.0 s");
    assert_string_equal(format_value(2410000, UNIT_BYTES).text, "2.41 MB");
    assert_string_equal(format_value(-1234567, UNIT_COUNT).text, "-1,234,567");
    assert_string_equal(format_mean(0.25, UNIT_COUNT).text, "0.25");
    assert_string_equal(format_change(1500, UNIT_NS).text, "+1.5 µs");
}

static void assert_slice(struct str s, const char *expected)
{
    char *text = str_dup(s);
    assert_string_equal(text, expected);
    free(text);
}

static void names_split_by_language(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"org.acme.io.File$Reader.<init>", "org.acme.io", "org.acme.io.File$Reader",
         "File$Reader.<init>"},
        {"java/util/HashMap.get", "java/util", "java/util/HashMap", "HashMap.get"},
        {"java.util.Scanner", "java.util", "java.util.Scanner", "Scanner"},
        {"System.IO.File..ctor", "System.IO", "System.IO.File", "File..ctor"},
        {"std::vector<a::b>::push_back(a::b&&)", "std", "std::vector<a::b>",
         "vector<a::b>::push_back(a::b&&)"},
        {"void ns::Box::operator<<(int)", "ns", "ns::Box", "Box::operator<<(int)"},
        {"github.com/x/web.(*Conn).Serve", "github.com/x/web", "github.com/x/web.(*Conn)",
         "(*Conn).Serve"},
        {"main.work", "main", "main", "main.work"},
        {"copy.isra.0", "", "", "copy.isra.0"},
        {"load (app/io.py:12)", "", "", "load (app/io.py:12)"},
        {"HTTP: /cart/add.html", "", "", "HTTP: /cart/add.html"},
        {"/lib/libz.so.1", "", "", "/lib/libz.so.1"},
        {"[kernel.kallsyms]", "", "", "[kernel.kallsyms]"},
        {"Worker::Run file:///a.js", "", "Worker", "Worker::Run file:///a.js"},
        {"autograd::engine::evaluate_function: torch::Grad", "autograd", "autograd::engine",
         "engine::evaluate_function: torch::Grad"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct name_parts parts = name_split(cases[i][0]);
        assert_slice(parts.package, cases[i][1]);
        assert_slice(parts.class, cases[i][2]);
        assert_slice(parts.brief, cases[i][3]);
    }
}

static void assert_label(const char *name, size_t width, const char *expected)
{
    struct strbuf out = {0};
    caption_append(&out, &(struct frame){.name = name, .module = "", .file = ""}, width, false);
    assert_string_equal(strbuf_text(&out), expected);
    free(out.at);
}

static void labels_give_up_the_method_last(void **state)
{
    (void)state;
    const char *java = "org.acme.Outer$Scanner.advance";
    assert_label(java, 30, java);
    assert_label(java, 29, "Outer$Scanner.advance");
    assert_label(java, 19, "…$Scanner.advance");
    assert_label(java, 9, "advance");
    assert_label(java, 5, "adva…");
    assert_label("ns::Map<int, std::string>::find(int const&)", 28, "ns::Map<…>::find(int const&)");
    assert_label("ns::Map<int, std::string>::find(int const&)", 26, "ns::Map<…>::find(…)");
    assert_label("encoding/json.(*Decoder).Decode", 25, "json.(*Decoder).Decode");
    assert_label("example.com/badger/v2.Open", 20, "badger/v2.Open");
    assert_label("app::search::find::h4867309d69f27419", 32, "search::find::h4867309d69f27419");
    assert_label("ns::Map<int, std::string>::find(int const&)", 18, "Map<…>::find(…)");
    assert_label("<core::ops::Range<T> as core::iter::Step>::next", 30, "<…Range<T> as …>::next");
    assert_label("<core::ops::Range<T> as core::iter::Step>::next", 16, "…<T> as …>::next");
    assert_label("iter::<impl iter::Step for ops::Range<A>>::next", 36,
                 "<impl …Step for …Range<A>>::next");
    assert_label("shop::cart::sum::{{closure}}::{{closure}}", 30, "sum::{{closure}}::{{closure}}");
    assert_label("panic::do_call::<std::rt::Start, isize>", 20, "panic::do_call::<…>");
    assert_label("計算する", 6, "計算…");
    assert_label("a\033[2J\xc2\x9b\xe2\x80\xae", 40, "a\\x1b[2J\\u009b\\u202e");
}

static void a_label_never_passes_its_width(void **state)
{
    (void)state;
    static const char *const names[] = {"a.b.計算$する.f", "x::y<<<<::z((", "....",
                                        "/a/b/",           "(anonymous)",   "a.B.\033"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        for (size_t width = 0; width < 40; width++) {
            struct strbuf out = {0};
            caption_append(&out,
                           &(struct frame){names[i], "", "dir/file.js:1:2", .has_namesake = true},
                           width, false);
            assert_in_range(text_width(strbuf_str(&out)), 0, width);
            free(out.at);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_keep_every_digit),
        cmocka_unit_test(values_have_three_significant_digits),
        cmocka_unit_test(names_split_by_language),
        cmocka_unit_test(labels_give_up_the_method_last),
        cmocka_unit_test(a_label_never_passes_its_width),
    };
    setlocale(LC_CTYPE, "C.UTF-8");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
