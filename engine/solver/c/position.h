/* The search's own board, and the steps from one to the next. */
#ifndef CARDLOG_POSITION_H
#define CARDLOG_POSITION_H

#include "kernel.h"

#if defined(__GNUC__) || defined(__clang__)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE static inline
#endif

/* Each different pile is described once, and known by its number. Pile 0 is the empty one. */
typedef uint16_t PileId;
typedef struct {
    Cards held;
    Cards takes; /* the cards that leave a cell for it as soon as they can */
    uint64_t hash;
    uint32_t stage; /* a hash of the pile up to its last gap; building leaves it alone */
    int cost, load; /* its score, and what one more card adds */
    PileId below;   /* the pile without its top card */
    PileId above;   /* one of the piles with a card more; `beside` leads to the others */
    PileId beside;
    Card top, leader; /* the leader of its top run, or 0 if that run is the whole pile */
    uint8_t height, lowest, gaps;
    uint8_t depth[64]; /* how many cards lie on each card; UINT8_MAX if it is not here */
} Pile;

typedef struct {
    Rules rules;
    Weights weights;
    Cards holders[64], guests[64]; /* what each card builds on, and what builds on it */
    Card holder_list[64][SUITS];   /* the holders again, filled up with 0 */
    Pile *piles;
    size_t count, capacity;
    PileId alone[64];
    Budget *budget;
    bool full; /* a pile could not be added, so positions made since then are wrong */
} Table;

/* Piles and cells are in no order. One deck is played as two, with the higher foundations full. */
typedef struct {
    PileId piles[MOST_PILES];
    uint8_t lower[SUITS], higher[SUITS];
    Card cells[MOST_CELLS]; /* the first `in_cells` of them, and then zeros */
    uint8_t in_cells;
} Position;

/* A step lifts cards to cells from two piles, and then makes the move that they were blocking. */
enum { CELL = MOST_PILES, HOME };
typedef struct {
    unsigned source : 4, lifts : 4;
    unsigned target : 4, clears : 4;
    unsigned card : 6;    /* the card that leads the move */
    unsigned count : 4;   /* 0 if it comes from a cell, if need be by one of the lifts */
    unsigned settles : 1; /* whether cards then leave the cells for any pile that holds them */
} Step;

/* Any card, or foundation, to any of 8 holders, 10 cleared piles, home or a cell; with its run
   or without. */
enum { MOST_STEPS = (MOST_CARDS + 2 * SUITS) * 20 * 2 };

/* The moves of one step, told by what the piles held and not by where they are. */
typedef struct {
    uint8_t source, target, count;
    Card card;
    PileId source_pile, target_pile;
    uint64_t hash; /* of the position reached */
} Traced;
typedef struct {
    Traced moves[MOST_CARDS + 2 * MOST_CELLS + 1];
    int length;
} Trace;

/* piles.c */
void *resize(Budget *budget, void *block, size_t old_size, size_t new_size);
bool open_table(Table *table, const Rules *rules, const Weights *weights, Budget *budget);
void close_table(Table *table);
PileId add_pile(Table *table, PileId below, Card card);
Position pack(Table *table, const Board *board);

static inline PileId stack(Table *table, PileId below, Card card) {
    PileId pile = below ? table->piles[below].above : table->alone[card];
    while (pile && table->piles[pile].top != card) pile = table->piles[pile].beside;
    return pile ? pile : add_pile(table, below, card);
}

static inline int least(int one, int other) { return one < other ? one : other; }

static inline uint64_t mix(uint64_t value) {
    value = (value ^ value >> 31) * 0x9E3779B97F4A7C15u;
    value = (value ^ value >> 29) * 0xD6E8FEB86659FD93u;
    return value ^ value >> 32;
}

static inline Cards wanted_cards(const Position *position) {
    Cards wanted = 0;
    for (int suit = 0; suit < SUITS; suit++)
        wanted |= (Cards)(2u << position->lower[suit] | 2u << position->higher[suit]) << 16 * suit;
    return wanted;
}

static inline uint64_t hash_home(const Position *position) {
    uint64_t value = 0;
    for (int suit = 0; suit < SUITS; suit++)
        value |= (uint64_t)(position->higher[suit] << 4 | position->lower[suit]) << 8 * suit;
    return mix(~value);
}

/* The cells are left out here and in `same_position`: they hold whatever is nowhere else. */
static inline uint64_t hash_position(const Table *table, const Position *position) {
    uint64_t hash = hash_home(position);
    for (int slot = 0; slot < MOST_PILES; slot++) hash += table->piles[position->piles[slot]].hash;
    return hash;
}

static inline bool is_won(const Position *position) {
    const uint8_t *lower = position->lower;
    return lower[0] + lower[1] + lower[2] + lower[3] == SUITS * KING;
}

/* position.c */
bool same_position(const Position *one, const Position *other);
void send_safe_cards(Table *table, Position *position, Trace *trace);
int take_step(Table *table, Position *position, Step step, Trace *trace);
uint64_t *hash_boards(Table *table, const Board *boards, size_t count);
bool passes_any(Table *table, Position position, Step step, const uint64_t *hashes, size_t count);

/* steps.c */
bool is_long_shot(const Table *table, const Position *position, Step step);
int list_steps(const Table *table, const Position *position, bool singly, Step steps[MOST_STEPS]);

/* score.c */
void score_pile(const Table *table, const Pile *below, Pile *pile);
int score_position(const Table *table, const Position *position);

#endif
