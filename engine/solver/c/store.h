/* Where a search keeps the positions that it has met, and those that it has yet to try. */
#ifndef CARDLOG_STORE_H
#define CARDLOG_STORE_H

#include "position.h"

/* Nodes are numbered from 1, so that 0 can mean none. */
typedef uint32_t NodeId;
typedef struct {
    Position position;
    uint16_t cost; /* of the cheapest known way here: `step` from `parent` */
    NodeId parent;
    Step step;
} Node;

enum { NODES_IN_BLOCK = 1024 };

typedef struct {
    Budget *budget;
    Node **blocks; /* in blocks, so that a node never moves */
    size_t block_count, block_capacity;
    NodeId last;
    uint64_t *index;  /* open addressing: half of a hash, then a node's number */
    uint16_t *stages; /* how many positions have had each stage, by its hash */
    size_t mask;
} Store;

typedef struct {
    uint64_t *entries; /* a heap, least first */
    size_t length, capacity;
} Queue;

static inline Node *node_at(const Store *store, NodeId id) {
    return &store->blocks[id / NODES_IN_BLOCK][id % NODES_IN_BLOCK];
}

/* Starts fetching the part of the index that `find_or_add` will read. */
static inline void expect(const Store *store, uint64_t hash) {
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(&store->index[hash >> 32 & store->mask]);
#else
    (void)store, (void)hash;
#endif
}

bool open_store(Store *store, Budget *budget);
void close_store(Store *store);
NodeId find_or_add(Store *store, const Position *position, uint64_t hash);
int count_stage(Store *store, uint64_t stage);

bool push(Budget *budget, Queue *queue, uint64_t entry);
uint64_t pop(Queue *queue);

/* line.c */
bool write_line(Table *table, const Store *store, const Board *board, NodeId last, Line *line);

#endif
