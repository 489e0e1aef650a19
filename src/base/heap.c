#include "src/base/heap.h"

#include <assert.h>

static bool comes_before(struct heap_item a, struct heap_item b)
{
    return a.weight != b.weight ? a.weight > b.weight : a.key < b.key;
}

void heap_push(struct heap *heap, struct heap_item item)
{
    VEC_RESERVE(*heap, heap->count + 1);
    size_t hole = heap->count++;
    for (; hole && comes_before(item, heap->at[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap->at[hole] = heap->at[(hole - 1) / 2];
    heap->at[hole] = item;
}

struct heap_item heap_pop(struct heap *heap)
{
    assert(heap->count);
    struct heap_item first = heap->at[0], moved = heap->at[--heap->count];
    size_t hole = 0;
    for (size_t child = 1; child < heap->count; child = 2 * hole + 1) {
        child += child + 1 < heap->count && comes_before(heap->at[child + 1], heap->at[child]);
        if (!comes_before(heap->at[child], moved))
            break;
        heap->at[hole] = heap->at[child];
        hole = child;
    }
    heap->at[hole] = moved;
    return first;
}
