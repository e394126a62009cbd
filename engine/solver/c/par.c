/* Shortening a win, in single moves, and proving how short any can be.

   A sweep is a beam search with a layer for each cost. It leaves out whatever the blockers show
   cannot beat a given cost, so one that had room for all the rest is a proof. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "blockers.h"
#include "store.h"

enum { LAYERS = 512, HIGHEST_SCORE = (1 << 30) - 1, STEPS_BETWEEN_STOPS = 1 << 16 };

typedef struct {
    Queue queue; /* an entry is a score, and then a node's number */
    int cut;     /* the score beyond which the layer has no room */
} Layer;

typedef struct {
    const Request *request;
    const Guide *guide;
    Budget *budget;
    Par *par;
    Table table;
    Blockers blockers;
    uint64_t *avoid; /* hashes */
    bool ended;      /* by the budget */
    int unasked;     /* steps since `stop` was last asked on their account */

    /* Of one sweep. */
    Store store;
    Layer layers[LAYERS];
    size_t width;
    int beat;     /* the cost that a win has to be under */
    bool dropped; /* a position that might have led to one */
    NodeId win;
} Shortener;

/* What a position's bound says of those that are a step from it. */
typedef struct {
    int cost; /* no win through it costs less */
    int deadlocks;
} Outlook;
static const Outlook NO_OUTLOOK = {0, DECK};

/* Keeps a layer's best `width` entries. */
static void trim(Shortener *self, Layer *layer) {
    Queue *queue = &layer->queue;
    size_t length = queue->length;
    for (size_t kept = 0; kept < self->width; kept++) {
        uint64_t best = pop(queue);
        queue->entries[length - 1 - kept] = best;
    }
    /* They now lie at the far end, best last. In order, they are a heap again. */
    for (size_t at = 0; at < self->width; at++)
        queue->entries[at] = queue->entries[length - 1 - at];
    queue->length = self->width;
    layer->cut = (int)(queue->entries[self->width - 1] >> 32) - HIGHEST_SCORE;
    self->dropped = true;
}

static int score_stage(Shortener *self, const Position *position) {
    uint64_t stage = hash_home(position);
    for (int slot = 0; slot < MOST_PILES; slot++)
        stage += self->table.piles[position->piles[slot]].stage;
    return self->table.weights.stall * least(count_stage(&self->store, stage), 10000);
}

/* Queues a way to a position, unless it is hopeless, no cheaper than another, or crowded out.
   Gives its node if so, and otherwise 0. A position of the known win is never crowded out. */
static NodeId reach(Shortener *self, const Node *way, Outlook before) {
    const Position *position = &way->position;
    if (way->cost >= self->beat) return 0;
    if (self->blockers.count < self->table.count || self->table.full)
        self->ended |= !learn_piles(&self->blockers);
    if (self->ended) return 0;

    /* A free run takes many blockers away in one move, so then they prove nothing. */
    int room = self->table.rules.free_runs ? INT_MAX : self->beat - way->cost;
    BlockerCount blockers = count_blockers(&self->blockers, position);
    int deadlocks = before.cost - way->cost - blockers.certain;
    if (deadlocks < 0 || self->table.rules.decks == 2) deadlocks = 0;
    if (blockers.certain + deadlocks >= room) return 0;

    Layer *layer = &self->layers[way->cost];
    bool contends = way->parent && !is_won(position);
    int cut = contends ? layer->cut : INT_MAX, weight = self->guide->deadlock;
    int score = score_position(&self->table, position);
    score += score_blockers(&self->blockers, position, blockers);
    if (score + weight * deadlocks > cut) return 0;
    /* Only a card that is laid on a pile can make a new deadlock, and not if it is a blocker. */
    bool tangles = way->step.target < CELL && !(blockers.all & BIT(way->step.card));
    deadlocks = count_deadlocks(&self->blockers, position, deadlocks, before.deadlocks + tangles);
    score += weight * deadlocks;
    if (blockers.certain + deadlocks >= room || score > cut) return 0;

    NodeId id = find_or_add(&self->store, position, hash_position(&self->table, position));
    self->ended |= !id;
    if (!id) return 0;
    Node *node = node_at(&self->store, id);
    if (way->cost >= node->cost) return 0;
    node->cost = way->cost;
    node->parent = way->parent;
    node->step = way->step;
    if (is_won(position)) {
        self->win = id;
        self->beat = way->cost;
        return id;
    }
    score = contends ? score + score_stage(self, position) : -HIGHEST_SCORE;
    self->ended |= !push(self->budget, &layer->queue, (uint64_t)(score + HIGHEST_SCORE) << 32 | id);
    if (layer->queue.length >= 2 * self->width) trim(self, layer);
    return id;
}

static Outlook outlook(Shortener *self, const Position *position, int cost) {
    if (self->table.rules.free_runs) return NO_OUTLOOK;
    int deadlocks = count_deadlocks(&self->blockers, position, 0, DECK);
    int blockers = count_blockers(&self->blockers, position).certain;
    return (Outlook){cost + blockers + deadlocks, deadlocks};
}

static void expand(Shortener *self, NodeId id) {
    const Node *node = node_at(&self->store, id);
    size_t avoided = self->request->avoid_count;
    Outlook here = outlook(self, &node->position, node->cost);
    Step steps[MOST_STEPS];
    int count = list_steps(&self->table, &node->position, true, steps);
    /* Under some house rules a position has hundreds of steps, and a stop must not wait long. */
    if ((self->unasked += count) > STEPS_BETWEEN_STOPS) {
        self->unasked = 0;
        self->budget->stopped = self->budget->stop(self->budget->context);
    }
    for (int at = 0; at < count; at++) {
        if (avoided && passes_any(&self->table, node->position, steps[at], self->avoid, avoided))
            continue;
        Node way = {node->position, 0, id, steps[at]};
        way.cost = (uint16_t)(node->cost + take_step(&self->table, &way.position, way.step, NULL));
        reach(self, &way, here);
    }
}

/* Starts from each position of the known win, so that it can improve the end of one that it could
   not find again. `nodes` gets the node of each. */
static void start_from_known(Shortener *self, NodeId *nodes) {
    const Par *par = self->par;
    for (size_t at = 0; at < par->count && par->costs[at] < self->beat; at++) {
        Node way = {pack(&self->table, &par->boards[at]), (uint16_t)par->costs[at], 0, {0}};
        send_safe_cards(&self->table, &way.position, NULL);
        nodes[at] = reach(self, &way, NO_OUTLOOK);
    }
}

static void keep_win(Shortener *self, const NodeId *nodes) {
    Par *par = self->par;
    NodeId first = self->win;
    while (node_at(&self->store, first)->parent) first = node_at(&self->store, first)->parent;
    size_t start = 0;
    while (nodes[start] != first) start++;
    Line line = {NULL, 0};
    if (write_line(&self->table, &self->store, &par->boards[start], self->win, &line)) {
        free(par->line.bytes);
        par->line = line;
        par->start = start;
        par->cost = self->beat;
    } else {
        free(line.bytes);
    }
}

/* Looks for a win that costs less than `beat`, with at most `width` positions at each cost. */
static void sweep(Shortener *self, int beat, int64_t width) {
    Par *par = self->par;
    Budget *budget = self->budget;
    size_t memory = budget->memory, tables = self->table.capacity, beside = self->blockers.capacity;
    self->beat = least(beat, LAYERS);
    self->width = width < 1 ? 1 : width > INT_MAX / 2 ? INT_MAX / 2 : (size_t)width;
    self->dropped = false;
    self->win = 0;
    for (int cost = 0; cost < LAYERS; cost++) self->layers[cost] = (Layer){{NULL, 0, 0}, INT_MAX};
    NodeId *nodes = calloc(par->count, sizeof *nodes);
    self->ended |= !open_store(&self->store, budget) || !nodes;
    if (!self->ended) start_from_known(self, nodes);

    for (int cost = 0; cost < self->beat && !self->ended; cost++) {
        Queue *queue = &self->layers[cost].queue;
        size_t tried = 0;
        while (queue->length && tried < self->width && cost < self->beat && !self->ended) {
            NodeId id = (NodeId)pop(queue);
            if (node_at(&self->store, id)->cost != cost) continue; /* met since, for less */
            self->ended = !spend(budget);
            if (!self->ended) expand(self, id);
            tried++;
        }
        self->dropped |= queue->length && cost < self->beat;
    }
    if (self->win) keep_win(self, nodes);
    /* Under free runs, a safe card sent home can make the room in which a run costs more. */
    bool is_exact = !self->table.rules.free_runs && !self->request->avoid_count;
    if (is_exact && !self->ended && !self->dropped && self->beat > par->at_least)
        par->at_least = self->beat;

    free(nodes);
    for (int cost = 0; cost < LAYERS; cost++) free(self->layers[cost].queue.entries);
    close_store(&self->store);
    budget->memory = memory - (self->table.capacity - tables) * sizeof(Pile) -
                     (self->blockers.capacity - beside) * sizeof(PileBlockers);
}

static void allow_at_most(Budget *budget, int64_t positions) {
    if (budget->limit - budget->spent > positions) budget->limit = budget->spent + positions;
}

static int first_bound(Shortener *self, int64_t positions) {
    const Request *request = self->request;
    if (request->rules.free_runs) return 0;
    if (request->rules.decks == 2) {
        Budget share = *self->budget;
        allow_at_most(&share, positions);
        int lifts = fewest_lifts(&request->rules, &request->board, &share);
        self->budget->spent = share.spent;
        self->budget->stopped = share.stopped;
        return lifts;
    }
    Position root = pack(&self->table, &request->board);
    return learn_piles(&self->blockers) ? outlook(self, &root, 0).cost : 0;
}

static bool goes_on(const Shortener *self) {
    return !self->ended && self->par->at_least < self->par->cost;
}

/* Sweeps with a width that spends at most `part` in a hundred of the positions that are left. */
static void sweep_share(Shortener *self, int part) {
    int64_t positions = (self->budget->limit - self->budget->spent) / 100 * part;
    if (goes_on(self)) sweep(self, self->par->cost, positions / self->par->cost);
}

void shorten(const Request *request, const Guide *guide, Budget *budget, Par *par) {
    par->start = par->count - 1;
    par->cost = par->costs[par->start];
    Shortener *self = calloc(1, sizeof *self);
    if (!self) return;
    self->request = request;
    self->guide = guide;
    self->budget = budget;
    self->par = par;
    if (open_table(&self->table, &request->rules, &request->weights, budget) &&
        open_blockers(&self->blockers, &self->table, guide) &&
        (self->avoid = hash_boards(&self->table, request->avoid, request->avoid_count))) {
        /* A narrow sweep comes first, so that an early stop still has a fair win, and so that the
           wide one has a low cost to beat. */
        int64_t positions = budget->limit - budget->spent;
        sweep_share(self, 2);
        int bound = par->proves ? first_bound(self, positions / 5) : 0;
        if (bound > par->at_least) par->at_least = bound;
        sweep_share(self, 10);
        sweep_share(self, 100);
        /* Some of what is left goes on raising the bound, a move at a time. */
        allow_at_most(budget, positions / 5);
        for (bound = -1; par->proves && goes_on(self) && bound < par->at_least;) {
            bound = par->at_least;
            sweep(self, bound + 1, budget->limit);
        }
    }
    free(self->avoid);
    close_blockers(&self->blockers);
    close_table(&self->table);
    free(self);
}
