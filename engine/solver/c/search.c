/* Cyclic best-first search: one queue for each depth, and the best of each in turn.

   Each sweep starts again near the root, so one promising dead end cannot hold the search.
   While it looks for a first win nothing is dropped, so empty queues are a proof. */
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
    int bound; /* what that win costs */
    bool shortening;
    Node *known; /* when shortening, the first win, whose positions are nodes 1 to `known_count` */
    size_t known_count;
} Search;

static int depth_of(int cost) { return cost < DEPTHS ? cost : DEPTHS - 1; }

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

/* Notes a way to a position, and queues it if it is new or, when shortening, cheaper.
   Gives its node if so, and otherwise 0. */
static NodeId reach(Search *search, const Node *way, uint64_t hash, int depth) {
    NodeId id = search->table.full ? 0 : find_or_add(&search->store, &way->position, hash);
    if (!id) {
        search->ended = true;
        return 0;
    }
    Node *node = node_at(&search->store, id);
    bool is_new = node->cost == UINT16_MAX;
    if (way->cost >= node->cost) return 0;
    node->cost = way->cost;
    node->parent = way->parent;
    node->step = way->step;
    if (is_won(&node->position)) {
        search->win = id;
        search->bound = way->cost;
    } else if (is_new || search->shortening) {
        enqueue(search, id, search->shortening ? depth_of(way->cost) : depth);
    }
    return id;
}

/* Passes a saving at a position of the known win on to those after it. */
static void pass_on(Search *search, NodeId id) {
    while (id && id < search->known_count) {
        Node way;
        follow(search, id, search->known[id].step, &way);
        id = reach(search, &way, hash_position(&search->table, &way.position), 0);
    }
}

static bool goes_back(Search *search, Position position, Step step) {
    Trace trace;
    trace.length = 0;
    take_step(&search->table, &position, step, &trace);
    for (int move = 0; move < trace.length; move++)
        for (size_t at = 0; at < search->request->avoid_count; at++)
            if (trace.moves[move].hash == search->avoid[at]) return true;
    return false;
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
    Step steps[MOST_STEPS];
    int count = list_steps(&search->table, &node->position, steps);
    if (!search->shortening) count = choose_steps(search, entry, depth, steps, count);
    int next = depth_of(depth + 1);
    /* In batches, so that the waits for memory overlap. */
    for (int at = 0; at < count;) {
        Node ways[BATCH];
        uint64_t hashes[BATCH];
        int ready = 0;
        for (; at < count && ready < BATCH; at++) {
            Step step = steps[at];
            step.settles = !search->shortening && !search->avoid;
            if (search->avoid && goes_back(search, node->position, step)) continue;
            follow(search, id, step, &ways[ready]);
            if (ways[ready].cost >= search->bound) continue;
            hashes[ready] = hash_position(&search->table, &ways[ready].position);
            expect(&search->store, hashes[ready++]);
        }
        for (int way = 0; way < ready; way++)
            pass_on(search, reach(search, &ways[way], hashes[way], next));
    }
}

/* Tries the best `width` positions at each depth. */
static void sweep(Search *search, int64_t width) {
    for (int depth = 0; depth <= search->deepest; depth++) {
        Queue *queue = &search->queues[depth];
        for (int64_t tried = 0; tried < width && queue->length;) {
            if (search->ended || (search->win && !search->shortening)) return;
            uint64_t entry = pop(queue);
            search->waiting--;
            if (search->shortening) {
                int cost = node_at(&search->store, id_of(entry))->cost;
                if (depth_of(cost) != depth) continue; /* it has been queued again since */
                if (cost >= search->bound) continue;
            }
            if (spend(search->budget))
                expand(search, entry, depth);
            else
                search->ended = true;
            tried++;
        }
    }
}

/* Copies the nodes of the win, from the root on, or gives NULL. */
static Node *path_to_win(const Search *search, size_t *length) {
    *length = 0;
    for (NodeId id = search->win; id; id = node_at(&search->store, id)->parent) ++*length;
    Node *path = malloc(*length * sizeof *path);
    size_t at = *length;
    for (NodeId id = search->win; path && id; id = node_at(&search->store, id)->parent)
        path[--at] = *node_at(&search->store, id);
    return path;
}

static void forget_positions(Search *search) {
    for (int depth = 0; depth <= search->deepest; depth++) free(search->queues[depth].entries);
    memset(search->queues, 0, sizeof search->queues);
    close_store(&search->store);
    memset(&search->store, 0, sizeof search->store);
    search->waiting = 0;
    search->deepest = 0;
    search->win = 0;
    search->bound = UINT16_MAX;
}

static void find_win(Search *search) {
    const Request *request = search->request;
    Table *table = &search->table;
    search->avoid = request->avoid_count ? malloc(request->avoid_count * sizeof(uint64_t)) : NULL;
    search->ended = (request->avoid_count && !search->avoid) ||
                    !open_table(table, &request->rules, &request->finding, search->budget) ||
                    !open_store(&search->store, search->budget);
    if (search->ended) return;
    for (size_t at = 0; at < request->avoid_count; at++) {
        Position other = pack(table, &request->avoid[at]);
        search->avoid[at] = hash_position(table, &other);
    }
    Node root;
    memset(&root, 0, sizeof root);
    root.position = pack(table, &request->board);
    send_safe_cards(table, &root.position, NULL);
    reach(search, &root, hash_position(table, &root.position), 0);
    while (search->waiting && !search->win && !search->ended) sweep(search, 1);
}

/* A second search, in wide sweeps by the number of moves made. It starts from each position of
   the known win, so that it can improve parts of one that it could not find again. */
static void shorten(Search *search, size_t memory) {
    Budget *budget = search->budget;
    int64_t spent = budget->spent, positions = search->request->shortening_positions;
    int64_t width = 1 + positions / (search->bound + 1);
    forget_positions(search);
    budget->memory = memory - search->table.capacity * sizeof(Pile);
    budget->limit = spent + positions;
    search->shortening = true;
    search->ended = !open_store(&search->store, budget);
    change_weights(&search->table, &search->request->shortening);
    for (size_t at = 0; at < search->known_count && !search->ended; at++) {
        Node way = search->known[at];
        if (at) follow(search, (NodeId)at, way.step, &way);
        way.position = search->known[at].position; /* in the order that the next step counts on */
        reach(search, &way, hash_position(&search->table, &way.position), 0);
    }
    /* Once a sweep has found a cheaper win, the next would save little for what it costs. */
    int bound = search->bound;
    while (search->waiting && !search->ended && search->bound == bound) sweep(search, width);
    budget->spent = spent;
}

static bool write_line(Search *search, const Node *path, size_t length, Line *line) {
    Table *table = &search->table;
    Position position = pack(table, &search->request->board);
    Places places;
    memcpy(places.piles, position.piles, sizeof places.piles);
    memcpy(places.cells, search->request->board.cells, sizeof places.cells);
    Trace trace;
    trace.length = 0;
    send_safe_cards(table, &position, &trace);
    bool written = extend_line(table, &places, &trace, line);
    for (size_t at = 1; written && at < length; at++) {
        position = path[at - 1].position;
        trace.length = 0;
        take_step(table, &position, path[at].step, &trace);
        written = extend_line(table, &places, &trace, line);
    }
    return written;
}

Verdict solve(const Request *request, Budget *budget, Line *line) {
    size_t memory = budget->memory, length = 0;
    Search search;
    memset(&search, 0, sizeof search);
    search.request = request;
    search.budget = budget;
    search.bound = UINT16_MAX;
    find_win(&search);

    Verdict verdict = search.ended || search.win ? UNKNOWN : UNWINNABLE;
    Node *shorter = NULL;
    if (search.win) search.known = path_to_win(&search, &search.known_count);
    if (search.known) {
        if (request->shortening_positions) {
            shorten(&search, memory);
            if (search.win) shorter = path_to_win(&search, &length);
        }
        if (!shorter) length = search.known_count;
        if (write_line(&search, shorter ? shorter : search.known, length, line)) verdict = WINNABLE;
    }
    free(shorter);
    free(search.known);
    free(search.avoid);
    forget_positions(&search);
    close_table(&search.table);
    return verdict;
}
