/* What the parts of the compiled search share. Only module.c knows Python. */
#ifndef CARDLOG_KERNEL_H
#define CARDLOG_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { KING = 13, SUITS = 4, DECK = 52, MOST_CARDS = 104, MOST_PILES = 10, MOST_CELLS = 12 };

/* A card is `suit << 4 | rank`, and 0 is no card. A set of cards has a bit for each. */
typedef uint8_t Card;
typedef uint64_t Cards;
#define RANK(card) ((card)&15)
#define SUIT(card) ((card) >> 4)
#define BIT(card) ((Cards)1 << (card))

static inline int lowest_bit(Cards cards) {
#if defined(__GNUC__) || defined(__clang__)
    return __builtin_ctzll(cards);
#else
    int card = 0;
    for (int half = 32; half; half /= 2)
        if (!(cards & (BIT(half) - 1))) {
            cards >>= half;
            card += half;
        }
    return card;
#endif
}

static inline int count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
    return (int)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

static inline Cards lower_in_suit(Card card) { return BIT(card) - BIT(card & 48); }

/* These follow the order of the enums in rules.py. */
enum { SAME_SUIT, ALTERNATE_COLOURS, ANY_SUIT, NEVER };
enum { TAKES_ANY, TAKES_KINGS, TAKES_FROM_CELL, TAKES_NONE };

typedef struct {
    int decks, piles, cells, build, empty_pile, from_home, free_runs;
} Rules;

/* The fields of `Scoring` in scoring.py, which explains them, in the same order. */
typedef struct {
    int card, pile, pile_rank, gap, gap_relief, over_ranks, over_suit, over_both, run_over_suit;
    int burial, buries_holder, dig, dig_near, dig_next, cell, cell_rank, cell_wait;
    int no_room, room_1, room_2, room_3, cell_dig, run_dig, uneven, move, stall, long_shot;
} Weights;

/* The fields of `Guide` in scoring.py. */
typedef struct {
    int blocker, deadlock, blocker_wait, covers, covers_far, covers_king;
    int twin_blocker, twin_in_cell, blocks_first, second_card;
} Guide;

/* A board as the engine has it: each card in its own place. */
typedef struct {
    Card piles[MOST_PILES][MOST_CARDS];
    uint8_t heights[MOST_PILES];
    Card cells[MOST_CELLS];
    uint8_t lower[SUITS], higher[SUITS];
} Board;

typedef enum { UNWINNABLE, WINNABLE, UNKNOWN } Verdict;

typedef struct {
    int64_t limit; /* positions */
    int64_t spent;
    size_t memory; /* bytes that are left */
    bool (*stop)(void *);
    void *context;
    bool stopped; /* `stop` has said so, and is not asked again */
} Budget;

/* Pays for one more position; false ends the search. */
static inline bool spend(Budget *budget) {
    if (budget->spent >= budget->limit || budget->stopped) return false;
    if (budget->spent % 1024 == 0 && (budget->stopped = budget->stop(budget->context)))
        return false;
    budget->spent++;
    return true;
}

/* The engine's moves: for each, its source, its target, its cards and MOVE_END.
   Places count piles, then cells, then home. */
enum { FIRST_CELL = MOST_PILES, HOME_PLACE = MOST_PILES + MOST_CELLS, MOVE_END = 255 };
typedef struct {
    uint8_t *bytes; /* the caller frees them */
    size_t size;
} Line;

typedef struct {
    Rules rules;
    Board board;
    const Board *avoid;
    size_t avoid_count;
    Weights weights;
} Request;

/* search.c. With no win, `heights`, unless it is NULL, gets the greatest height of each suit's
   higher and lower foundation, and `line` the moves that get most cards home. */
Verdict solve(const Request *request, Budget *budget, Line *line, uint8_t heights[2 * SUITS]);

/* A known win, and what becomes of it. A cost counts the single moves beyond one for each card. */
typedef struct {
    const Board *boards; /* each position of the known win */
    const int *costs;    /* of reaching each */
    size_t count;
    int proves; /* whether positions are spent on `at_least` */
    int cost, at_least; /* of the best win, and of any */
    size_t start;       /* the best win follows the known one to this board, and then `line` */
    Line line;
} Par;

/* par.c */
void shorten(const Request *request, const Guide *guide, Budget *budget, Par *par);

/* lifts.c */
int fewest_lifts(const Rules *rules, const Board *board, Budget *budget);

/* digging.c */
Verdict dig(const Rules *rules, const Board *board, Budget *budget, Card order[DECK]);
bool can_dig_deal(const Rules *rules, uint64_t number);

#endif
