/* Jump pointers of skew-binary lengths, and a polynomial hash of each stack modulo 2^61 - 1. */
#include "src/analysis/ancestry.h"

#define PRIME ((UINT64_C(1) << 61) - 1)
#define BASE UINT64_C(0x13c6ef372fe94f83)

static uint64_t times(uint64_t a, uint64_t b)
{
    unsigned __int128 product = (unsigned __int128)a * b;
    return ((uint64_t)(product >> 61) + ((uint64_t)product & PRIME)) % PRIME;
}

struct ancestry *ancestry_new(const struct nodes *nodes)
{
    struct ancestry *all = xcalloc(nodes->count, sizeof *all);
    all[ROOT].power = 1;
    for (uint32_t node = 1; node < nodes->count; node++) {
        const struct ancestry *parent = &all[nodes->parent[node]], *far = &all[parent->jump];
        bool doubles = parent->depth - far->depth == far->depth - all[far->jump].depth;
        all[node] = (struct ancestry){
            .hash = (times(parent->hash, BASE) + nodes->frame[node]) % PRIME,
            .power = times(all[node - 1].power, BASE),
            .depth = parent->depth + 1,
            .jump = doubles ? far->jump : nodes->parent[node],
        };
    }
    return all;
}

uint32_t ancestry_above(const struct ancestry *all, const struct nodes *nodes, uint32_t node,
                        uint32_t steps)
{
    for (uint32_t depth = all[node].depth - steps; all[node].depth > depth;)
        node = all[all[node].jump].depth >= depth ? all[node].jump : nodes->parent[node];
    return node;
}

static uint64_t hash_of_last(const struct ancestry *all, const struct nodes *nodes, uint32_t node,
                             uint32_t frames)
{
    uint64_t before = all[ancestry_above(all, nodes, node, frames)].hash;
    return (all[node].hash + PRIME - times(before, all[frames].power)) % PRIME;
}

uint32_t ancestry_shared(const struct ancestry *all, const struct nodes *nodes, uint32_t a,
                         uint32_t b)
{
    uint32_t least = 0, most = MIN(all[a].depth, all[b].depth);
    while (least < most) {
        uint32_t frames = most - (most - least) / 2;
        if (hash_of_last(all, nodes, a, frames) == hash_of_last(all, nodes, b, frames))
            least = frames;
        else
            most = frames - 1;
    }
    return least;
}
