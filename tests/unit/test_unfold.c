#include "tests/unit/support.h"

#include "src/analysis/unfold.h"
#include "src/model/builder.h"

enum { LEVELS = 30 };

static uint32_t add_function(struct builder *builder, const char *stem, int level, int64_t self)
{
    char *name = xformat("%s%d", stem, level);
    uint32_t frame = builder_function(builder, str_of(name));
    builder_add_flat(builder, 0, (struct flat_row){.frame = frame, .self = self, .total = self});
    free(name);
    return frame;
}

/* Diamonds in a row have 2^30 paths. The edges claim far more than there is. */
static struct profile *diamonds(struct diag *diag)
{
    struct builder *builder = builder_new("", WHOLE_RECORDING, ALL_DIMENSIONS, diag);
    builder_set_fidelity(builder, builder_metric(builder, STR("cost"), UNIT_COUNT),
                         FIDELITY_ESTIMATED);
    uint32_t top = add_function(builder, "top", 0, 1);
    for (int level = 1; level <= LEVELS; level++) {
        uint32_t next = add_function(builder, "top", level, 1000003);
        for (int side = 0; side < 2; side++) {
            uint32_t middle = add_function(builder, side ? "right" : "left", level, 7);
            builder_add_edge(builder, 0, (struct edge){top, middle, INT64_MAX, INT64_MAX});
            builder_add_edge(builder, 0, (struct edge){middle, next, INT64_MAX, INT64_MAX});
        }
        top = next;
    }
    return builder_finish(builder);
}

static void a_remainder_by_function_keeps_every_self(void **state)
{
    (void)state;
    struct diag diag = {0};
    struct profile *profile = diamonds(&diag);
    struct draft draft;
    draft_init(&draft, 1);
    struct study *study = study_new(profile);
    unfold_graph(study, 0, REMAINDER_BY_FUNCTION, &draft);

    uint32_t remainder = frames_marker(&study->frames, "[remainder]");
    int64_t *self = xcalloc(study->frames.count, sizeof *self), cut = 0;
    for (uint32_t node = 1; node < draft.count; node++) {
        self[draft.frame[node]] += draft.columns.at[0].self[node];
        if (draft.frame[draft.parent[node]] == remainder)
            cut += draft.columns.at[0].self[node];
    }
    assert_true(cut > 0);
    assert_int_equal(self[remainder], 0);
    FOR_CHILDREN(node, &profile->nodes, ROOT)
        assert_int_equal(self[profile->nodes.frame[node]], profile->metrics.at[0].costs.self[node]);
    free(self);
    draft_free(&draft);
    study_free(study);
    profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_remainder_by_function_keeps_every_self)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
