/* The bound of Paul and Helmert, made quick enough to work out for every position met. */
#include "blockers.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_KNOWN = 256, MOST_KNOWN = 1 << 16, MOST_VISITS = 20000 };

bool open_blockers(Blockers *blockers, Table *table) {
    memset(blockers, 0, sizeof *blockers);
    blockers->table = table;
    size_t slots = FEWEST_KNOWN;
    while (slots < MOST_KNOWN && (int64_t)slots < table->budget->limit) slots *= 2;
    blockers->mask = slots - 1;
    blockers->known = resize(table->budget, NULL, 0, slots * sizeof(Deadlocks));
    if (blockers->known) memset(blockers->known, 0, slots * sizeof(Deadlocks));
    return blockers->known != NULL;
}

void close_blockers(Blockers *blockers) {
    free(blockers->piles);
    free(blockers->known);
}

/* Catches up with the table. False if memory, or the table, has run out. */
bool learn_piles(Blockers *blockers) {
    Table *table = blockers->table;
    for (; blockers->count < table->count; blockers->count++) {
        if (blockers->count == blockers->capacity) {
            size_t size = sizeof(PileBlockers);
            PileBlockers *piles = resize(table->budget, blockers->piles, blockers->capacity * size,
                                         table->capacity * size);
            if (!piles) return false;
            blockers->piles = piles;
            blockers->capacity = table->capacity;
        }
        PileBlockers found = {0, 0, 0};
        Card top = table->piles[blockers->count].top;
        PileId below = table->piles[blockers->count].below;
        if (top) found = blockers->piles[below];
        if (table->piles[below].held & lower_in_suit(top)) {
            found.twice |= found.once & BIT(top);
            found.once |= BIT(top);
        } else if (top && table->rules.decks == 1) {
            found.rest = stack(table, found.rest, top);
        }
        blockers->piles[blockers->count] = found;
    }
    return !table->full;
}

/* The last copy of a card to go home waits for every lower card. So a blocker must move if its
   twin is home, and so must one of two twins that both block. */
BlockerCount count_blockers(const Blockers *blockers, const Position *position) {
    Cards once = 0, twice = 0, last_copies = 0;
    for (int slot = 0; slot < MOST_PILES; slot++) {
        const PileBlockers *pile = &blockers->piles[position->piles[slot]];
        twice |= pile->twice | (once & pile->once);
        once |= pile->once;
    }
    for (int suit = 0; suit < SUITS; suit++)
        last_copies |= (Cards)((2u << position->higher[suit]) - 1) << 16 * suit;
    BlockerCount count = {count_bits(twice | (once & last_copies)),
                          count_bits(once & ~last_copies)};
    return count;
}

typedef struct {
    Cards above[64];
    int visits;
} Tangle;

/* The fewest of the `lying` cards to lift for the rest to go straight home, or `most` if that is
   less. Given up, it answers too few, which is still a bound. */
static int untangle(Tangle *tangle, Cards lying, int most) {
    Cards covers[SUITS];
    for (int suit = 0, stuck = 0; stuck < SUITS; suit = (suit + 1) % SUITS, stuck++) {
        Cards own;
        while ((own = lying & (Cards)0xFFFF << 16 * suit) != 0 &&
               !(covers[suit] = tangle->above[lowest_bit(own)] & lying)) {
            lying ^= own & (0 - own);
            stuck = 0;
        }
        if (!own) covers[suit] = 0;
    }
    if (!lying || ++tangle->visits > MOST_VISITS) return 0;
    for (int suit = 0; suit < SUITS && most > 1; suit++) {
        /* If one wanted card lies above another, digging for the upper one is never worse. */
        bool deeper = false;
        for (int other = 0; other < SUITS; other++)
            deeper |= covers[other] && covers[other] != covers[suit] &&
                      !(covers[other] & ~covers[suit]);
        int lifts = count_bits(covers[suit]);
        if (lifts && lifts < most && !deeper)
            most = lifts + untangle(tangle, lying & ~covers[suit], most - lifts);
    }
    return most;
}

/* With one deck: how many cards besides the blockers must move, as suits wait for each other. */
int count_deadlocks(Blockers *blockers, const Position *position) {
    const Table *table = blockers->table;
    if (table->rules.decks != 1) return 0;
    Deadlocks asked;
    uint64_t hash = 0;
    for (int slot = 0; slot < MOST_PILES; slot++) {
        asked.rest[slot] = blockers->piles[position->piles[slot]].rest;
        hash = (hash + asked.rest[slot]) * 0x9E3779B97F4A7C15u;
    }
    Deadlocks *known = &blockers->known[hash >> 40 & blockers->mask];
    if (!memcmp(known->rest, asked.rest, sizeof asked.rest)) return known->lifts;

    Tangle tangle;
    Cards lying = 0;
    tangle.visits = 0;
    for (int slot = 0; slot < table->rules.piles; slot++) {
        Cards above = 0;
        for (const Pile *pile = &table->piles[asked.rest[slot]]; pile->top;
             pile = &table->piles[pile->below]) {
            tangle.above[pile->top] = above;
            above |= BIT(pile->top);
        }
        lying |= above;
    }
    asked.lifts = (uint16_t)untangle(&tangle, lying, DECK);
    *known = asked;
    return asked.lifts;
}
