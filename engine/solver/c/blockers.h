/* Cards that cannot go straight home, however much room there is. Each costs a win a move. */
#ifndef CARDLOG_BLOCKERS_H
#define CARDLOG_BLOCKERS_H

#include "position.h"

/* A blocker lies above a lower card of its suit. */
typedef struct {
    Cards once, twice; /* the pile's blockers, and those whose twin is one too */
    PileId rest;       /* with one deck, the pile without them */
    int score;
    uint8_t above_rank[SUITS][KING + 1]; /* how many cover one of their suit above each rank */
} PileBlockers;

typedef struct {
    PileId rest[MOST_PILES];
    uint16_t lifts;
} Deadlocks;

typedef struct {
    Table *table;
    const Guide *guide;
    PileBlockers *piles; /* beside the table's */
    size_t count, capacity;
    Deadlocks *known; /* a cache */
    size_t mask;
} Blockers;

typedef struct {
    Cards all;
    int certain; /* how many of them must move */
} BlockerCount;

bool open_blockers(Blockers *blockers, Table *table, const Guide *guide);
void close_blockers(Blockers *blockers);
bool learn_piles(Blockers *blockers);
BlockerCount count_blockers(const Blockers *blockers, const Position *position);
int score_blockers(const Blockers *blockers, const Position *position, BlockerCount count);
int count_deadlocks(Blockers *blockers, const Position *position, int at_least, int at_most);

#endif
