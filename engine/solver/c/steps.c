/* The steps from a position.

   Lifting a card to a cell is never a step by itself, because it can wait until the card is in the
   way. So there is one step for each card that can be uncovered and each place that can be
   uncovered for it. The card takes its run along: that could still be lifted off afterwards.
   Where single moves count, that would cost moves, so there the card goes `singly`. */
#include "position.h"

typedef struct {
    uint8_t slot, clears;
} Spot;

typedef struct {
    const Table *table;
    bool singly;
    int free, spare; /* empty cells, and empty piles that can help to carry a run */
    Cards holders;   /* the cards that can be uncovered */
    Spot spots[64][2];
    Cards twice; /* those of them with two spots */
    Spot bare[MOST_PILES];
    int bare_count;
    Step *next;
} Lister;

/* A card, with the run of `count` that it leads, under `lifts` other cards. */
typedef struct {
    int source, lifts, count;
    Card card;
} Mover;

static inline void add(Lister *lister, Mover mover, int target, int clears) {
    Step step = {0};
    step.source = mover.source;
    step.lifts = mover.lifts;
    step.target = target;
    step.clears = clears;
    step.card = mover.card;
    step.count = mover.count;
    *lister->next++ = step;
}

static void find_spots(Lister *lister, const Position *position) {
    const Table *table = lister->table;
    int empty = 0, last_empty = 0;
    for (int slot = 0; slot < table->rules.piles; slot++) {
        const Pile *pile = &table->piles[position->piles[slot]];
        Spot spot = {(uint8_t)slot, 0};
        for (; pile->top && spot.clears <= lister->free; spot.clears++) {
            Cards again = lister->holders & BIT(pile->top);
            lister->spots[pile->top][again != 0] = spot;
            lister->twice |= again;
            lister->holders |= BIT(pile->top);
            pile = &table->piles[pile->below];
        }
        if (spot.clears <= lister->free) lister->bare[lister->bare_count++] = spot;
        if (!spot.clears) {
            empty++;
            last_empty = slot;
        }
    }
    if (empty) { /* then no other pile needs clearing */
        Spot spot = {(uint8_t)last_empty, 0};
        lister->bare[0] = spot;
        lister->bare_count = 1;
    }
    if (table->rules.empty_pile == TAKES_NONE) lister->bare_count = 0;
    lister->spare = table->rules.empty_pile == TAKES_ANY ? empty : 0;
}

static inline void try_spot(Lister *lister, Mover mover, Spot spot, int spare) {
    if (spot.slot == mover.source) {
        /* Further down its own pile, by way of a cell. */
        if (spot.clears <= mover.lifts + mover.count) return;
        mover.lifts = mover.count = 0;
    }
    int room = lister->free - mover.lifts - spot.clears;
    if (room < 0) return;
    /* A run with the room to be carried counts as its single moves, which are steps already. */
    if (mover.count > (room + 1) << spare ? lister->table->rules.free_runs
                                          : !lister->singly || mover.count < 2)
        add(lister, mover, spot.slot, spot.clears);
}

static inline void try_holders(Lister *lister, Mover mover) {
    Cards holders = lister->table->holders[mover.card] & lister->holders;
    for (; holders; holders &= holders - 1) {
        int holder = lowest_bit(holders);
        try_spot(lister, mover, lister->spots[holder][0], lister->spare);
        if (lister->twice & BIT(holder))
            try_spot(lister, mover, lister->spots[holder][1], lister->spare);
    }
}

static inline void try_empty_piles(Lister *lister, Mover mover) {
    int takes = lister->table->rules.empty_pile;
    if (!lister->bare_count || (takes == TAKES_KINGS && RANK(mover.card) != KING)) return;
    if (takes == TAKES_FROM_CELL) {
        if (mover.source == HOME) return;
        mover.lifts += mover.count;
        mover.count = 0;
    }
    for (int at = 0; at < lister->bare_count; at++)
        try_spot(lister, mover, lister->bare[at], lister->spare ? lister->spare - 1 : 0);
}

static void try_pile(Lister *lister, int slot, const Pile *pile, Cards wanted) {
    const Table *table = lister->table;
    Mover mover = {slot, 0, 0, 0};
    for (int depth = 0; pile->top; depth++, pile = &table->piles[pile->below]) {
        mover.count = table->guests[pile->top] & BIT(mover.card) ? mover.count + 1 : 1;
        mover.lifts = depth + 1 - mover.count;
        mover.card = pile->top;
        if (mover.lifts > lister->free) return;
        Mover alone = {slot, depth, 1, mover.card};
        if (wanted & BIT(mover.card) && depth <= lister->free) add(lister, alone, HOME, 0);
        if (lister->singly && mover.count > 1) {
            try_holders(lister, alone);
            if (pile->below) try_empty_piles(lister, alone);
            if (!table->rules.free_runs) continue;
        }
        try_holders(lister, mover);
        if (pile->below) try_empty_piles(lister, mover);
    }
}

static void try_foundation(Lister *lister, int suit, int height) {
    Mover mover = {HOME, 0, 1, (Card)(suit << 4 | height)};
    if (!height) return;
    if (lister->free) add(lister, mover, CELL, 0);
    try_holders(lister, mover);
    try_empty_piles(lister, mover);
}

/* Whether a step is of a kind that seldom helps: it breaks a run, or digs deep to no foundation. */
bool is_long_shot(const Table *table, const Position *position, Step step) {
    if (step.target == HOME) return false;
    if (step.lifts + step.clears > 1) return true;
    if (step.source >= CELL || !step.count) return false;
    const Pile *pile = &table->piles[position->piles[step.source]];
    for (int above = step.lifts + step.count - 1; above; above--) pile = &table->piles[pile->below];
    return pile->below && pile->leader != pile->top;
}

int list_steps(const Table *table, const Position *position, bool singly, Step steps[MOST_STEPS]) {
    Cards wanted = wanted_cards(position);
    Lister lister;
    lister.table = table;
    lister.singly = singly;
    lister.free = table->rules.cells - position->in_cells;
    lister.holders = lister.twice = 0;
    lister.bare_count = 0;
    lister.next = steps;
    find_spots(&lister, position);

    for (int cell = 0; cell < position->in_cells; cell++) {
        Mover mover = {CELL, 0, 0, position->cells[cell]};
        if (wanted & BIT(mover.card)) add(&lister, mover, HOME, 0);
        try_holders(&lister, mover);
        try_empty_piles(&lister, mover);
    }
    for (int slot = 0; slot < table->rules.piles; slot++)
        try_pile(&lister, slot, &table->piles[position->piles[slot]], wanted);
    for (int suit = 0; table->rules.from_home && suit < SUITS; suit++) {
        try_foundation(&lister, suit, position->lower[suit]);
        if (table->rules.decks == 2 && position->higher[suit] > position->lower[suit])
            try_foundation(&lister, suit, position->higher[suit]);
    }
    return (int)(lister.next - steps);
}
