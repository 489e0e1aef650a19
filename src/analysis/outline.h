/*
 * outline.h - a tree as someone opens it, branch by branch: top down, or inverted.
 *
 * Branch ROOT stands for the whole profile, and siblings come heaviest first. Merged and inverted
 * outlines make a branch's children when they are first asked for, since an inverted tree in full
 * can be many times the size of the profile.
 */
#pragma once

#include "src/analysis/functions.h"

enum outline_kind {
    OUTLINE_PLAIN,    /* the tree's own nodes, under their own numbers */
    OUTLINE_MERGED,   /* top down, with threads merged; any shape of tree will do */
    OUTLINE_INVERTED, /* functions by self cost; under each, the callers it came through */
};

struct branch {
    uint32_t frame;
    unsigned flags;
    struct cost cost, baseline;
};

struct made_branch;
struct member;
struct rider;
struct ancestry;

struct outline {
    const struct tree *tree;
    enum outline_kind kind;
    VEC(struct made_branch) made;
    VEC(struct member) members, scratch;
    VEC(struct rider) riders;
    struct ancestry *ancestry; /* made when first needed */
    uint32_t *by_frame;
};

struct outline *outline_new(const struct tree *tree, enum outline_kind kind);
void outline_free(struct outline *outline);

struct branch outline_branch(const struct outline *outline, uint32_t id);
int64_t outline_total(const struct outline *outline, uint32_t id);
uint32_t outline_parent(const struct outline *outline, uint32_t id);
/* Does not make the children. */
bool outline_has_children(const struct outline *outline, uint32_t id);
/* In a merged outline, the node that a branch stands for; NO_ID if it is several. */
uint32_t outline_sole_node(const struct outline *outline, uint32_t id);
/* Frees the branches made since `id` was opened, which must all lie under it, for good. */
void outline_forget_below(struct outline *outline, uint32_t id);

uint32_t outline_made_first(struct outline *outline, uint32_t id);
uint32_t outline_made_next(const struct outline *outline, uint32_t id);

/* The first child, or NO_ID. */
static inline uint32_t outline_first(struct outline *outline, uint32_t id)
{
    if (outline->kind != OUTLINE_PLAIN)
        return outline_made_first(outline, id);
    return outline->tree->nodes.last[id] > id ? id + 1 : NO_ID;
}

/* The next sibling, or NO_ID. */
static inline uint32_t outline_next(const struct outline *outline, uint32_t id)
{
    if (outline->kind != OUTLINE_PLAIN)
        return outline_made_next(outline, id);
    const struct nodes *nodes = &outline->tree->nodes;
    return nodes->last[id] < nodes->last[nodes->parent[id]] ? nodes->last[id] + 1 : NO_ID;
}
