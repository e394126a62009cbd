/* How far from a win a position looks. Scores order the search; they never change a proof. */
#include "position.h"

enum { NEAR = 4 }; /* the depth beyond which a card is out of easy reach */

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

/* What follows runs for every position met, and is written so that it hardly ever branches. */

static inline int holder_depth(const Table *table, const uint8_t depth[64], Card card) {
    const Card *holders = table->holder_list[card];
    int nearest = least(NEAR, least(depth[holders[0]], depth[holders[1]]));
    if (table->rules.build == ANY_SUIT)
        nearest = least(nearest, least(depth[holders[2]], depth[holders[3]]));
    return nearest;
}

/* What it costs to reach the cards that the foundations want, and those that could hold others. */
static int score_digging(const Table *table, const Position *position, Cards in_cells) {
    const Weights *weights = &table->weights;
    const Pile *piles[MOST_PILES];
    Cards buried = 0;
    for (int slot = 0; slot < MOST_PILES; slot++) {
        piles[slot] = &table->piles[position->piles[slot]];
        buried |= piles[slot]->held;
    }
    buried &= ~in_cells;
    uint8_t depth[64];
    for (int card = 0; card < 64; card++) {
        uint8_t nearest = UINT8_MAX;
        for (int slot = 0; slot < MOST_PILES; slot++)
            nearest = piles[slot]->depth[card] < nearest ? piles[slot]->depth[card] : nearest;
        depth[card] = nearest;
    }

    int dig = 0, dig_near = 0, dig_next = 0, cell_dig = 0, run_dig = 0;
    for (int suit = 0; suit < SUITS; suit++) {
        int low = 16 * suit + position->lower[suit] + 1;
        int high = 16 * suit + position->higher[suit] + 1;
        /* A card that both foundations want, now or next, counts once. */
        int above_low = depth[low] * (int)(buried >> low & 1);
        int above_high = depth[high] * (int)(buried >> high & (high != low));
        dig += above_low + above_high;
        dig_near += least(above_low, NEAR) + least(above_high, NEAR);
        dig_next += depth[low + 1] * (int)(buried >> (low + 1) & (high != low + 1));
        dig_next += depth[high + 1] * (int)(buried >> (high + 1) & (high != low));
    }
    for (int cell = 0; cell < position->in_cells; cell++)
        cell_dig += holder_depth(table, depth, position->cells[cell]);
    for (int slot = 0; slot < MOST_PILES; slot++)
        run_dig += (piles[slot]->leader != 0) * holder_depth(table, depth, piles[slot]->leader);
    return weights->dig * dig + weights->dig_near * dig_near + weights->dig_next * dig_next +
           weights->cell_dig * cell_dig + weights->run_dig * run_dig;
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
