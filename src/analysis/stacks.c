#include "src/analysis/stacks.h"

#include "src/analysis/names.h"
#include "src/model/metric_names.h"

enum { IDLE_PERCENT = 10, PACKAGE_PARTS = 2 };

static bool says_any(const char *name, const char *words)
{
    bool found = false;
    for (struct str rest = str_of(words); rest.len && !found;) {
        char *word = str_dup(str_cut(&rest, ' '));
        found = strcasestr(name, word);
        free(word);
    }
    return found;
}

/* Whether cost can be time off the processor. A count of samples seldom says of what. */
static bool may_wait(const struct tree *tree)
{
    const struct profile *profile = tree->profile;
    const struct metric *metric = tree->metric;
    if (says_any(metric->name, "awake") || metric->unit == UNIT_BYTES)
        return false;
    if (says_any(metric->name, "wall off-cpu offcpu goroutine thread native-samples"))
        return true;
    for (const struct metric *other = profile->metrics.at;
         other < profile->metrics.at + profile->metrics.count; other++)
        if ((other == metric || other->samples == metric - profile->metrics.at) &&
            says_any(other->name, "cpu cycles clock instr"))
            return false;
    if (metric->unit == UNIT_NS || profile_metric_named(profile, "samples-awake") != NO_ID)
        return metric->unit == UNIT_NS || metric->samples != NO_ID;
    return says_any(metric->name, "samples") && !tree->study->has_kernel &&
           strcmp(profile->format, "jfr") != 0;
}

struct standing *stacks_of(const struct tree *tree)
{
    const struct nodes *nodes = &tree->nodes;
    struct standing *stacks = xcalloc(nodes->count, sizeof *stacks);
    bool waits_count = false;
    for (uint32_t node = 1; node < nodes->count; node++) {
        struct standing own = tree_standing(tree, nodes->frame[node]),
                        above = stacks[nodes->parent[node]];
        /* A collector's threads also wait, between collections. */
        bool overrides =
            own.owner == OWNER_USER || above.activity == ACTIVITY_WAITS_UNSEEN ||
            (own.activity == ACTIVITY_WAITS && above.activity == ACTIVITY_COLLECTS_GARBAGE);
        stacks[node] =
            (struct standing){MAX(own.owner, above.owner),
                              overrides ? own.activity : MAX(own.activity, above.activity)};
        waits_count |= own.activity != ACTIVITY_WORKS;
    }
    bool waits = waits_count && may_wait(tree);
    for (struct standing *stack = stacks; waits_count && stack < stacks + nodes->count; stack++) {
        bool for_work =
            stack->activity == ACTIVITY_WAITS_FOR_WORK || stack->activity == ACTIVITY_WAITS_UNSEEN;
        if (for_work || stack->activity == ACTIVITY_WAITS)
            stack->activity = !waits                                   ? ACTIVITY_WORKS
                              : for_work || stack->owner != OWNER_USER ? ACTIVITY_IDLE
                                                                       : ACTIVITY_WAITS;
    }
    return stacks;
}

int64_t cost_of_activity(const struct tree *tree, const struct standing *stacks,
                         enum activity activity)
{
    int64_t cost = 0;
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        cost += stacks[node].activity == activity ? tree->costs.self[node] : 0;
    return cost;
}

/* A constructor, destructor or assignment of C++, or Rust's clone. */
static bool names_special_member(const char *name)
{
    if (!strstr(name, "::"))
        return false;
    const char *brief = name_split(name).brief.ptr;
    struct str class = {brief, strcspn(brief, "<:")};
    for (const char *at = brief; (at = strstr(at, "::"));) {
        at += 2 + (at[2] == '~');
        struct str member = {at, strcspn(at, ":<([")};
        if (at[member.len] != ':' &&
            (str_equal(member, class) || str_is(member, "operator=") || str_is(member, "clone")))
            return true;
    }
    return false;
}

/* `known` is by frame: 0 until it is asked for, and then 1 more than the answer. */
static bool is_special_member(const struct tree *tree, uint32_t node, uint8_t *known)
{
    uint32_t frame = tree->nodes.frame[node];
    if (!known[frame])
        known[frame] = 1 + names_special_member(tree_frame(tree, frame)->name);
    return known[frame] > 1;
}

/* One that only passes the work on to its members is the compiler's, and has no line to change. */
static bool is_memberwise(const struct tree *tree, uint32_t node, uint8_t *known)
{
    const struct nodes *nodes = &tree->nodes;
    if (nodes->last[node] == node || !is_special_member(tree, node, known))
        return false;
    int64_t passed = 0;
    for (uint32_t child = node + 1; child <= nodes->last[node]; child = nodes->last[child] + 1)
        passed += is_special_member(tree, child, known) ? tree->costs.total[child] : 0;
    return passed > tree->costs.total[node] / 2;
}

uint32_t *answering_nodes(const struct tree *tree)
{
    const struct nodes *nodes = &tree->nodes;
    uint32_t *answering = xcalloc(nodes->count, sizeof *answering);
    uint8_t *known = xcalloc(tree_frame_count(tree), sizeof *known);
    for (uint32_t node = 1; node < nodes->count; node++) {
        uint32_t above = answering[nodes->parent[node]];
        enum owner owner = tree_owner(tree, nodes->frame[node]);
        bool answers = tree_owner(tree, nodes->frame[above]) == OWNER_USER
                           ? owner == OWNER_USER && !is_memberwise(tree, node, known)
                           : owner >= OWNER_LIBRARY;
        answering[node] = answers ? node : above;
    }
    free(known);
    return answering;
}

int64_t idle_to_set_aside(const struct tree *tree)
{
    if (tree->shape != SHAPE_TREE || tree->baseline.total)
        return 0;
    struct standing *stacks = stacks_of(tree);
    int64_t idle = cost_of_activity(tree, stacks, ACTIVITY_IDLE);
    free(stacks);
    return idle < tree_total(tree) && fraction_of(idle, tree_total(tree)) * 100 >= IDLE_PERCENT
               ? idle
               : 0;
}

/* com.acme for com.acme.shop.Cart; a Go module's host is not enough. */
static struct str top_of_package(struct str package)
{
    bool has_host = memchr(package.ptr, '.', package.len) && memchr(package.ptr, '/', package.len);
    size_t parts = has_host ? PACKAGE_PARTS + 1 : PACKAGE_PARTS;
    for (size_t i = 0; i < package.len; i++)
        if ((package.ptr[i] == '/' || (package.ptr[i] == '.' && !has_host)) && !--parts)
            package.len = i;
    return package;
}

static struct str place_of(const struct frame *frame)
{
    struct str file = frame_source(frame);
    const char *slash = memrchr(file.ptr, '/', file.len);
    struct name_parts parts = name_split(frame->name);
    if (*frame->module && !str_ends(file, STR(".go")))
        return str_of(frame->module);
    if (file.len && !*frame->module)
        return slash ? str_between(slash + 1, file.ptr + file.len) : file;
    if (parts.package.len)
        return top_of_package(parts.package);
    return parts.class.len ? str_cut(&parts.class, '$') : str_of(frame->name);
}

static int compare_places(const void *left, const void *right)
{
    const struct own_place *a = left, *b = right;
    return a->cost != b->cost ? COMPARE(b->cost, a->cost) : strcmp(a->name, b->name);
}

own_place_list own_places(const struct tree *tree)
{
    uint32_t *answering = answering_nodes(tree);
    int64_t *costs = xcalloc(tree_frame_count(tree), sizeof *costs);
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        costs[tree->nodes.frame[answering[node]]] += tree->costs.self[node];
    own_place_list places = {0};
    struct interner names = {0};
    for (uint32_t frame = 0, place = 0; frame < tree_frame_count(tree); frame++) {
        if (!costs[frame] || tree_owner(tree, frame) != OWNER_USER)
            continue;
        struct str name = place_of(tree_frame(tree, frame));
        if (!places.count || !str_is(name, places.at[place].name))
            place = intern(&names, name);
        if (place >= places.count)
            VEC_PUSH(places, (struct own_place){str_dup(name), 0});
        places.at[place].cost += costs[frame];
    }
    VEC_SORT(places, compare_places);
    interner_free(&names);
    free(costs);
    free(answering);
    return places;
}

void own_places_free(own_place_list *places)
{
    for (size_t i = 0; i < places->count; i++)
        free(places->at[i].name);
    free(places->at);
}
