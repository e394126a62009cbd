/* Cyclic best-first search: one queue for each depth, and the best of each in turn.

   Each sweep starts again near the root, so one promising dead end cannot hold the search.
   Nothing is dropped, so empty queues are a proof. */
#include <stdlib.h>
#include <string.h>

#include "store.h"

enum { DEPTHS = 256, BATCH = 16, HIGHEST_COST = UINT16_MAX - 1 };
/* A queue's entry is a score, then a flag for a second visit, then the node's number inverted, so
   that among equal scores the newest position comes first. */
enum { HIGHEST_SCORE = (1 << 30) - 1, ID_BITS = 0x7FFFFFFF };
#define SECOND_VISIT ((uint64_t)1 << 31)

typedef struct {
    const Request *request;
    Budget *budget;
    Table table;
    Store store;
    Queue queues[DEPTHS];
    size_t waiting;
    int deepest;
    uint64_t *avoid; /* hashes */
    bool ended;      /* by the budget, and not for want of positions */
    NodeId win;
} Search;

static void add_entry(Search *search, int depth, int64_t score, uint64_t low_half) {
    if (score > HIGHEST_SCORE) score = HIGHEST_SCORE;
    if (score < -HIGHEST_SCORE) score = -HIGHEST_SCORE;
    if (depth > search->deepest) search->deepest = depth;
    uint64_t entry = (uint64_t)(score + HIGHEST_SCORE) << 32 | low_half;
    if (push(search->budget, &search->queues[depth], entry))
        search->waiting++;
    else
        search->ended = true;
}

static NodeId id_of(uint64_t entry) { return (NodeId)(~entry & ID_BITS); }

static void enqueue(Search *search, NodeId id, int depth) {
    const Table *table = &search->table;
    const Node *node = node_at(&search->store, id);
    const Position *position = &node->position;
    uint64_t stage = hash_home(position);
    for (int slot = 0; slot < MOST_PILES; slot++)
        stage += table->piles[position->piles[slot]].stage;
    int64_t score = score_position(table, position) + (int64_t)table->weights.move * node->cost;
    score += (int64_t)table->weights.stall * count_stage(&search->store, stage);
    add_entry(search, depth, score, ~id & ID_BITS);
}

static inline void follow(Search *search, NodeId id, Step step, Node *way) {
    *way = *node_at(&search->store, id);
    int cost = way->cost + take_step(&search->table, &way->position, step, NULL);
    way->cost = (uint16_t)least(cost, HIGHEST_COST);
    way->parent = id;
    way->step = step;
}

/* Notes a way to a position if it is the cheapest yet, and queues the position if it is new. */
static void reach(Search *search, const Node *way, uint64_t hash, int depth) {
    NodeId id = search->table.full ? 0 : find_or_add(&search->store, &way->position, hash);
    if (!id) {
        search->ended = true;
        return;
    }
    Node *node = node_at(&search->store, id);
    bool is_new = node->cost == UINT16_MAX;
    if (way->cost >= node->cost) return;
    node->cost = way->cost;
    node->parent = way->parent;
    node->step = way->step;
    if (is_won(&node->position))
        search->win = id;
    else if (is_new)
        enqueue(search, id, depth);
}

/* Keeps the steps for this visit. Long shots wait for a second, which a win mostly forestalls. */
static int choose_steps(Search *search, uint64_t entry, int depth, Step *steps, int count) {
    const Position *position = &node_at(&search->store, id_of(entry))->position;
    bool second = (entry & SECOND_VISIT) != 0;
    int kept = 0;
    for (int at = 0; at < count; at++)
        if (is_long_shot(&search->table, position, steps[at]) == second) steps[kept++] = steps[at];
    if (!second && kept < count) {
        int64_t score = (int64_t)(entry >> 32) - HIGHEST_SCORE + search->table.weights.long_shot;
        add_entry(search, depth, score, SECOND_VISIT | (entry & ID_BITS));
    }
    return kept;
}

static void expand(Search *search, uint64_t entry, int depth) {
    NodeId id = id_of(entry);
    const Node *node = node_at(&search->store, id);
    size_t avoided = search->request->avoid_count;
    Step steps[MOST_STEPS];
    int count = list_steps(&search->table, &node->position, false, steps);
    count = choose_steps(search, entry, depth, steps, count);
    int next = least(depth + 1, DEPTHS - 1);
    /* In batches, so that the waits for memory overlap. */
    for (int at = 0; at < count;) {
        Node ways[BATCH];
        uint64_t hashes[BATCH];
        int ready = 0;
        for (; at < count && ready < BATCH; at++) {
            Step step = steps[at];
            step.settles = !avoided;
            if (avoided && passes_any(&search->table, node->position, step, search->avoid, avoided))
                continue;
            follow(search, id, step, &ways[ready]);
            hashes[ready] = hash_position(&search->table, &ways[ready].position);
            expect(&search->store, hashes[ready++]);
        }
        for (int way = 0; way < ready; way++) reach(search, &ways[way], hashes[way], next);
    }
}

/* Tries the best position at each depth. */
static void sweep(Search *search) {
    for (int depth = 0; depth <= search->deepest && !search->ended && !search->win; depth++) {
        if (!search->queues[depth].length) continue;
        uint64_t entry = pop(&search->queues[depth]);
        search->waiting--;
        if (spend(search->budget))
            expand(search, entry, depth);
        else
            search->ended = true;
    }
}

static void find_win(Search *search) {
    const Request *request = search->request;
    Table *table = &search->table;
    search->ended = !open_table(table, &request->rules, &request->weights, search->budget) ||
                    !open_store(&search->store, search->budget) ||
                    !(search->avoid = hash_boards(table, request->avoid, request->avoid_count));
    if (search->ended) return;
    Node root;
    memset(&root, 0, sizeof root);
    root.position = pack(table, &request->board);
    send_safe_cards(table, &root.position, NULL);
    reach(search, &root, hash_position(table, &root.position), 0);
    while (search->waiting && !search->win && !search->ended) sweep(search);
}

/* Of a search that has met every position: how high each foundation gets, and the cheapest node
   with most cards home. */
static NodeId find_furthest(const Store *store, uint8_t heights[2 * SUITS]) {
    NodeId furthest = 0;
    int most = -1;
    memset(heights, 0, 2 * SUITS);
    for (NodeId id = 1; id <= store->last; id++) {
        const Node *node = node_at(store, id);
        int home = 0;
        for (int at = 0; at < 2 * SUITS; at++) {
            uint8_t height = (at % 2 ? node->position.lower : node->position.higher)[at / 2];
            if (height > heights[at]) heights[at] = height;
            home += height;
        }
        if (home > most || (home == most && node->cost < node_at(store, furthest)->cost)) {
            most = home;
            furthest = id;
        }
    }
    return furthest;
}

Verdict solve(const Request *request, Budget *budget, Line *line, uint8_t heights[2 * SUITS]) {
    Search search;
    memset(&search, 0, sizeof search);
    search.request = request;
    search.budget = budget;
    find_win(&search);

    Verdict verdict = search.win ? WINNABLE : search.ended ? UNKNOWN : UNWINNABLE;
    NodeId last = search.win;
    if (verdict == UNWINNABLE && heights) last = find_furthest(&search.store, heights);
    if (last && !write_line(&search.table, &search.store, &request->board, last, line))
        verdict = UNKNOWN;
    free(search.avoid);
    for (int depth = 0; depth <= search.deepest; depth++) free(search.queues[depth].entries);
    close_store(&search.store);
    close_table(&search.table);
    return verdict;
}
