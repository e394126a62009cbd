/* How far from a win a position looks. Scores order the search; they never change a proof. */
#include <string.h>

#include "position.h"

enum { NEAR = 4 }; /* the depth beyond which a card is out of easy reach */

static Cards lower_in_suit(Card card) { return BIT(card) - BIT(card & 48); }

/* Fills in the cost and load of a new pile. */
void score_pile(const Table *table, const Pile *below, Pile *pile) {
    const Weights *weights = &table->weights;
    int rank = RANK(pile->top), cost = below->cost + below->load;
    Cards blocked = below->held & lower_in_suit(pile->top);
    if (!below->top) {
        cost += weights->pile + weights->pile_rank * (KING - rank);
    } else if (pile->gaps > below->gaps) {
        cost += weights->gap - weights->gap_relief * below->gaps;
        if (rank > below->lowest) cost += weights->over_ranks * (rank - below->lowest);
        if (blocked) cost += weights->over_suit;
        if (blocked & (blocked - 1)) cost += weights->over_both;
        if (below->held & table->holders[pile->top]) cost += weights->buries_holder;
    } else if (blocked) {
        cost += weights->run_over_suit;
    }
    pile->cost = cost;
    pile->load = below->load + weights->burial * (KING - rank) / KING;
}

static inline int holder_depth(const Table *table, const uint8_t depth[64], Card card) {
    int nearest = NEAR;
    for (Cards holders = table->holders[card]; holders; holders &= holders - 1)
        nearest = depth[first_card(holders)] < nearest ? depth[first_card(holders)] : nearest;
    return nearest;
}

/* What it costs to reach the cards that the foundations want, and those that could hold others. */
static int score_digging(const Table *table, const Position *position, Cards in_cells) {
    const Weights *weights = &table->weights;
    Cards wanted = wanted_cards(position), sought = (wanted | wanted << 1) & ~in_cells;
    uint8_t depth[64];
    memset(depth, UINT8_MAX, sizeof depth);
    Cards found = 0;
    for (int slot = 0; slot < table->rules.piles; slot++) {
        const Pile *pile = &table->piles[position->piles[slot]];
        found |= pile->held;
        for (int card = 0; card < 64; card++)
            depth[card] = pile->depth[card] < depth[card] ? pile->depth[card] : depth[card];
    }
    int score = 0;
    for (Cards cards = found & sought & wanted; cards; cards &= cards - 1) {
        int above = depth[first_card(cards)];
        score += weights->dig * above + weights->dig_near * (above < NEAR ? above : NEAR);
    }
    for (Cards cards = found & sought & ~wanted; cards; cards &= cards - 1)
        score += weights->dig_next * depth[first_card(cards)];
    for (int cell = 0; cell < position->in_cells; cell++)
        score += weights->cell_dig * holder_depth(table, depth, position->cells[cell]);
    for (int slot = 0; slot < table->rules.piles; slot++) {
        Card leader = table->piles[position->piles[slot]].leader;
        if (leader) score += weights->run_dig * holder_depth(table, depth, leader);
    }
    return score;
}

int score_position(const Table *table, const Position *position) {
    const Weights *weights = &table->weights;
    int score = 0, empty = 0;
    for (int slot = 0; slot < table->rules.piles; slot++) {
        score += table->piles[position->piles[slot]].cost;
        empty += !position->piles[slot];
    }

    Cards in_cells = 0;
    for (int cell = 0; cell < position->in_cells; cell++) {
        Card card = position->cells[cell];
        int higher = position->higher[SUIT(card)];
        int wait = RANK(card) - (RANK(card) > higher ? higher : position->lower[SUIT(card)]);
        score += weights->card + weights->cell + weights->cell_rank * RANK(card);
        score += weights->cell_wait * wait;
        in_cells |= BIT(card);
    }

    int room = table->rules.cells - position->in_cells;
    if (table->rules.empty_pile == TAKES_ANY) room += empty;
    score += weights->no_room * (room < 1) + weights->room_1 * (room < 2);
    score += weights->room_2 * (room < 3) + weights->room_3 * (room < 4);

    int lowest = KING, home = 0;
    for (int suit = 0; suit < SUITS; suit++) {
        home += position->lower[suit];
        if (position->lower[suit] < lowest) lowest = position->lower[suit];
    }
    score += weights->uneven * (home - SUITS * lowest);
    return score + score_digging(table, position, in_cells);
}
