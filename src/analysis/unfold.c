#include "analysis/unfold.h"

/* One level: each function with its self cost. */
void unfold_graph(struct profile *profile, uint32_t metric, enum remainder_place place,
                  struct draft *draft)
{
    (void)place;
    const int64_t *self = profile->metrics.at[metric].costs.self;
    FOR_CHILDREN(node, &profile->nodes, ROOT)
        draft_add(draft, draft_child(draft, ROOT, profile->nodes.frame[node]), 0,
                  (struct share){.self = self[node], .own = self[node]});
}
