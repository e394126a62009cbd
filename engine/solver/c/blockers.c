/* The bound of Paul and Helmert, made quick enough to work out for every position met. */
#include "blockers.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_KNOWN = 256, MOST_KNOWN = 1 << 16, MOST_VISITS = 20000 };

bool open_blockers(Blockers *blockers, Table *table, const Guide *guide) {
    memset(blockers, 0, sizeof *blockers);
    blockers->table = table;
    blockers->guide = guide;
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

static void lay_card(Blockers *blockers, PileBlockers *pile, PileId below, Card card) {
    Table *table = blockers->table;
    const Guide *guide = blockers->guide;
    Cards blocked = table->piles[below].held & lower_in_suit(card);
    int rank = RANK(card), over = below ? rank - table->piles[below].lowest : 0;
    if (below && rank == KING) pile->score += guide->covers_king;
    if (blocked) {
        pile->twice |= pile->once & BIT(card);
        pile->once |= BIT(card);
        pile->score += guide->blocker_wait * (card - lowest_bit(blocked));
        for (int lower = 0; blocked >> (16 * SUIT(card) + lower + 1); lower++)
            pile->above_rank[SUIT(card)][lower]++;
    } else {
        pile->score += guide->covers * (over > 0) + guide->covers_far * (over > 3);
        if (table->rules.decks == 1) pile->rest = stack(table, pile->rest, card);
    }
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
        PileBlockers *pile = &blockers->piles[blockers->count];
        Card top = table->piles[blockers->count].top;
        PileId below = table->piles[blockers->count].below;
        if (top) {
            *pile = blockers->piles[below];
            lay_card(blockers, pile, below, top);
        } else {
            memset(pile, 0, sizeof *pile);
        }
    }
    return !table->full;
}

/* The cards of which one copy is home. With one deck, that is how every card counts. */
static Cards last_copies(const Position *position) {
    Cards cards = 0;
    for (int suit = 0; suit < SUITS; suit++)
        cards |= (Cards)((2u << position->higher[suit]) - 1) << 16 * suit;
    return cards;
}

/* The last copy of a card to go home waits for every lower card. So a blocker must move if its
   twin is home, and so must one of two twins that both block. */
BlockerCount count_blockers(const Blockers *blockers, const Position *position) {
    Cards once = 0, twice = 0;
    for (int slot = 0; slot < MOST_PILES; slot++) {
        const PileBlockers *pile = &blockers->piles[position->piles[slot]];
        twice |= pile->twice | (once & pile->once);
        once |= pile->once;
    }
    BlockerCount count = {once, count_bits(twice | (once & last_copies(position)))};
    return count;
}

int score_blockers(const Blockers *blockers, const Position *position, BlockerCount count) {
    const Guide *guide = blockers->guide;
    int score = guide->blocker * count.certain, first = 0;
    for (int slot = 0; slot < MOST_PILES; slot++)
        score += blockers->piles[position->piles[slot]].score;
    for (int suit = 0; suit < SUITS; suit++)
        score += guide->second_card * (KING - position->lower[suit]);
    if (blockers->table->rules.decks == 1) return score;

    Cards twins = count.all & ~last_copies(position);
    for (int cell = 0; cell < position->in_cells; cell++)
        score += guide->twin_in_cell * (int)(twins >> position->cells[cell] & 1);
    for (int slot = 0; slot < MOST_PILES; slot++) {
        const PileBlockers *pile = &blockers->piles[position->piles[slot]];
        for (int suit = 0; suit < SUITS; suit++)
            first += pile->above_rank[suit][position->higher[suit]];
    }
    return score + guide->twin_blocker * count_bits(twins) + guide->blocks_first * first;
}

typedef struct {
    Cards above[64];
    int visits;
} Tangle;

/* The fewest of the `lying` cards to lift for the rest to go straight home, or `most` if that is
   less. It is known to be no fewer than `fewest`. Given up, it answers too few: still a bound. */
static int untangle(Tangle *tangle, Cards lying, int fewest, int most) {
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
    for (int suit = 0; suit < SUITS && most > 1 && most > fewest; suit++) {
        /* If one wanted card lies above another, digging for the upper one is never worse. */
        bool deeper = false;
        for (int other = 0; other < SUITS; other++)
            deeper |= covers[other] && covers[other] != covers[suit] &&
                      !(covers[other] & ~covers[suit]);
        int lifts = count_bits(covers[suit]);
        if (lifts && lifts < most && !deeper)
            most = lifts + untangle(tangle, lying & ~covers[suit], fewest - lifts, most - lifts);
    }
    return most;
}

/* With one deck: how many cards besides the blockers must move, as suits wait for each other.
   The less room there is between what is known of that number, the quicker this is. */
int count_deadlocks(Blockers *blockers, const Position *position, int at_least, int at_most) {
    const Table *table = blockers->table;
    if (table->rules.decks != 1) return 0;
    if (at_least >= at_most) return at_most;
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
    asked.lifts = (uint16_t)untangle(&tangle, lying, at_least, at_most);
    *known = asked;
    return asked.lifts;
}
