#include "tests/unit/support.h"

#include "parsers/format.h"

struct profile *profile_from_text(const char *text)
{
    struct diag diag = {.source = "test"};
    struct input *in = input_from_memory(str_of(text), &diag);
    struct profile *profile = format_read(in, &(struct read_options){.window = WHOLE_RECORDING});
    input_close(in);
    assert_string_equal(diag.message, "");
    diag_clear(&diag);
    return profile;
}
