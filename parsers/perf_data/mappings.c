/* Each space is a treap by start address. A mapping holds until its end or the next one's start. */
#include "parsers/perf_data/mappings.h"

/* Node 0 is no node. A tree under construction hangs from it. */
enum { NONE, LEFT = 0, RIGHT = 1 };

struct mapping_node {
    struct mapping mapping;
    uint32_t child[2];
};

static uint64_t priority(const struct mappings *store, uint32_t node)
{
    return hash_u64(store->at[node].mapping.start);
}

static uint32_t add_node(struct mappings *store, struct mapping_node node)
{
    if (store->count == UINT32_MAX)
        mem_exhausted();
    VEC_PUSH(*store, node);
    return (uint32_t)store->count - 1;
}

/* The node, or a copy of it, that this space may change. */
static uint32_t own(struct mappings *store, const struct address_space *space, uint32_t node)
{
    return node >= space->first_own ? node : add_node(store, store->at[node]);
}

/* Gives the trees of those that start before the address, and of the others. */
static void split(struct mappings *store, const struct address_space *space, uint32_t node,
                  uint64_t address, uint32_t halves[2])
{
    uint32_t last[2] = {NONE, NONE};
    while (node != NONE) {
        node = own(store, space, node);
        int half = store->at[node].mapping.start >= address;
        store->at[last[half]].child[!half] = node;
        last[half] = node;
        node = store->at[node].child[!half];
    }
    store->at[last[LEFT]].child[RIGHT] = store->at[last[RIGHT]].child[LEFT] = NONE;
    halves[LEFT] = store->at[NONE].child[RIGHT];
    halves[RIGHT] = store->at[NONE].child[LEFT];
}

static uint32_t join(struct mappings *store, const struct address_space *space, uint32_t left,
                     uint32_t right)
{
    uint32_t trees[2] = {left, right}, parent = NONE;
    int side = LEFT;
    while (trees[LEFT] != NONE && trees[RIGHT] != NONE) {
        int top = priority(store, trees[RIGHT]) > priority(store, trees[LEFT]);
        uint32_t node = own(store, space, trees[top]);
        store->at[parent].child[side] = node;
        parent = node;
        side = !top;
        trees[top] = store->at[node].child[side];
    }
    store->at[parent].child[side] = trees[trees[LEFT] == NONE];
    return store->at[NONE].child[LEFT];
}

void mappings_add(struct mappings *store, struct address_space *space, struct mapping mapping)
{
    if (mapping.start >= mapping.end)
        return;
    VEC_EXTEND(*store, 1);
    uint32_t below[2], above[2], rest = NONE;
    const struct mapping *cut = mappings_find(store, *space, mapping.end);
    if (cut && cut->start < mapping.end)
        rest = add_node(store, (struct mapping_node){
                                   .mapping = {mapping.end, cut->end, cut->bias, cut->module}});
    uint32_t added = add_node(store, (struct mapping_node){.mapping = mapping});
    split(store, space, space->root, mapping.start, below);
    split(store, space, below[RIGHT], mapping.end, above);
    uint32_t left = join(store, space, below[LEFT], added);
    uint32_t right = join(store, space, rest, above[RIGHT]);
    space->root = join(store, space, left, right);
}

const struct mapping *mappings_find(const struct mappings *store, struct address_space space,
                                    uint64_t address)
{
    const struct mapping *last = NULL;
    for (uint32_t node = space.root; node != NONE;) {
        bool starts_before = store->at[node].mapping.start <= address;
        last = starts_before ? &store->at[node].mapping : last;
        node = store->at[node].child[starts_before];
    }
    return last && address < last->end ? last : NULL;
}

struct address_space mappings_fork(const struct mappings *store, struct address_space *parent)
{
    parent->first_own = (uint32_t)store->count;
    return *parent;
}
