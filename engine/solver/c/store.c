#include "store.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOTS = 2048 };

bool open_store(Store *store, Budget *budget) {
    memset(store, 0, sizeof *store);
    store->budget = budget;
    store->mask = FIRST_SLOTS - 1;
    store->index = resize(budget, NULL, 0, FIRST_SLOTS * sizeof *store->index);
    store->stages = resize(budget, NULL, 0, FIRST_SLOTS * sizeof *store->stages);
    if (!store->index || !store->stages) return false;
    memset(store->index, 0, FIRST_SLOTS * sizeof *store->index);
    memset(store->stages, 0, FIRST_SLOTS * sizeof *store->stages);
    return true;
}

void close_store(Store *store) {
    for (size_t block = 0; block < store->block_count; block++) free(store->blocks[block]);
    free(store->blocks);
    free(store->index);
    free(store->stages);
}

static bool grow_index(Store *store) {
    size_t slots = store->mask + 1, mask = 2 * slots - 1;
    size_t counts = slots * sizeof *store->stages;
    uint16_t *stages = resize(store->budget, store->stages, counts, 2 * counts);
    if (!stages) return false;
    store->stages = stages;
    memcpy(stages + slots, stages, counts);

    uint64_t *index = resize(store->budget, NULL, 0, 2 * slots * sizeof *index);
    if (!index) return false;
    memset(index, 0, 2 * slots * sizeof *index);
    for (size_t old = 0; old < slots; old++) {
        uint64_t entry = store->index[old];
        if (!entry) continue;
        size_t slot = entry >> 32 & mask;
        while (index[slot]) slot = (slot + 1) & mask;
        index[slot] = entry;
    }
    free(store->index);
    store->budget->memory += slots * sizeof *index;
    store->index = index;
    store->mask = mask;
    return true;
}

static bool add_block(Store *store) {
    if (store->block_count == store->block_capacity) {
        size_t capacity = store->block_capacity, larger = 2 * capacity + 16;
        Node **blocks = resize(store->budget, store->blocks, capacity * sizeof *blocks,
                               larger * sizeof *blocks);
        if (!blocks) return false;
        store->blocks = blocks;
        store->block_capacity = larger;
    }
    Node *block = resize(store->budget, NULL, 0, NODES_IN_BLOCK * sizeof(Node));
    if (block) store->blocks[store->block_count++] = block;
    return block != NULL;
}

/* The position's node, or 0 if memory has run out. A new one has the highest cost. */
NodeId find_or_add(Store *store, const Position *position, uint64_t hash) {
    if (store->last > store->mask / 2 && (store->last >> 30 || !grow_index(store))) return 0;
    size_t slot = hash >> 32 & store->mask;
    for (uint64_t entry; (entry = store->index[slot]) != 0; slot = (slot + 1) & store->mask)
        if (entry >> 32 == hash >> 32 &&
            same_position(position, &node_at(store, (NodeId)entry)->position))
            return (NodeId)entry;

    if ((store->last + 1) / NODES_IN_BLOCK == store->block_count && !add_block(store)) return 0;
    Node *node = node_at(store, ++store->last);
    node->position = *position;
    node->cost = UINT16_MAX;
    node->parent = 0;
    store->index[slot] = hash >> 32 << 32 | store->last;
    return store->last;
}

/* Counts one more position at a stage, and gives how many came before it. */
int count_stage(Store *store, uint64_t stage) {
    uint16_t *count = &store->stages[stage & store->mask];
    return *count == UINT16_MAX ? *count : (*count)++;
}

bool push(Budget *budget, Queue *queue, uint64_t entry) {
    if (queue->length == queue->capacity) {
        size_t larger = queue->capacity + queue->capacity / 2 + 32;
        uint64_t *entries =
            resize(budget, queue->entries, queue->capacity * sizeof entry, larger * sizeof entry);
        if (!entries) return false;
        queue->entries = entries;
        queue->capacity = larger;
    }
    size_t at = queue->length++;
    for (; at && entry < queue->entries[(at - 1) / 2]; at = (at - 1) / 2)
        queue->entries[at] = queue->entries[(at - 1) / 2];
    queue->entries[at] = entry;
    return true;
}

uint64_t pop(Queue *queue) {
    uint64_t *entries = queue->entries, least = entries[0], last = entries[--queue->length];
    size_t at = 0;
    for (size_t child = 1; child < queue->length; at = child, child = 2 * at + 1) {
        child += child + 1 < queue->length && entries[child + 1] < entries[child];
        if (last <= entries[child]) break;
        entries[at] = entries[child];
    }
    entries[at] = last;
    return least;
}
