/* The table of every pile that a search has met. */
#include <stdlib.h>
#include <string.h>

#include "position.h"

enum { FIRST_CAPACITY = 512, LAST_CAPACITY = UINT16_MAX + 1 };

/* Grows a block within the memory cap. If that fails, the old block is still there. */
void *resize(Budget *budget, void *block, size_t old_size, size_t new_size) {
    if (new_size - old_size > budget->memory) return NULL;
    block = realloc(block, new_size);
    if (block) budget->memory -= new_size - old_size;
    return block;
}

static bool is_red(int card) { return SUIT(card) == 1 || SUIT(card) == 2; }

static bool suits_fit(int build, int card, int holder) {
    if (build == SAME_SUIT) return SUIT(card) == SUIT(holder);
    if (build == ALTERNATE_COLOURS) return is_red(card) != is_red(holder);
    return build == ANY_SUIT;
}

bool open_table(Table *table, const Rules *rules, const Weights *weights, Budget *budget) {
    memset(table, 0, sizeof *table);
    table->rules = *rules;
    table->weights = *weights;
    table->budget = budget;
    for (int card = 0; card < 64; card++) {
        if (RANK(card) < 1 || RANK(card) >= KING) continue;
        Card *listed = table->holder_list[card];
        for (int holder = RANK(card) + 1; holder < 64; holder += 16)
            if (suits_fit(rules->build, card, holder)) {
                table->holders[card] |= BIT(holder);
                *listed++ = (Card)holder;
                table->guests[holder] |= BIT(card);
            }
    }
    table->piles = resize(budget, NULL, 0, FIRST_CAPACITY * sizeof(Pile));
    if (!table->piles) return false;
    table->capacity = FIRST_CAPACITY;
    table->count = 1;
    memset(table->piles, 0, sizeof(Pile));
    memset(table->piles[0].depth, UINT8_MAX, sizeof table->piles[0].depth);
    for (int suit = 0; rules->empty_pile == TAKES_KINGS && suit < SUITS; suit++)
        table->piles[0].takes |= BIT(suit << 4 | KING);
    table->piles[0].lowest = KING;
    table->piles[0].load = weights->card;
    return true;
}

void close_table(Table *table) { free(table->piles); }

static bool make_room(Table *table) {
    if (table->count < table->capacity) return true;
    if (table->capacity == LAST_CAPACITY) return false;
    size_t size = table->capacity * sizeof(Pile);
    Pile *piles = resize(table->budget, table->piles, size, 2 * size);
    if (!piles) return false;
    table->piles = piles;
    table->capacity *= 2;
    return true;
}

PileId add_pile(Table *table, PileId below_id, Card card) {
    if (!make_room(table)) {
        table->full = true;
        return 0;
    }
    PileId id = (PileId)table->count++;
    Pile *below = &table->piles[below_id], *pile = &table->piles[id];
    bool gap = below_id && !(table->holders[card] & BIT(below->top));
    *pile = *below;
    pile->held |= BIT(card);
    pile->takes = table->guests[card];
    pile->hash = mix(id);
    if (gap) {
        pile->stage = (uint32_t)pile->hash;
        pile->leader = card;
    }
    pile->below = below_id;
    pile->above = 0;
    pile->top = card;
    pile->height++;
    pile->gaps += gap;
    if (RANK(card) < pile->lowest) pile->lowest = RANK(card);
    for (int other = 0; other < 64; other++) pile->depth[other] += pile->depth[other] != UINT8_MAX;
    pile->depth[card] = 0;
    score_pile(table, below, pile);

    PileId *first = below_id ? &below->above : &table->alone[card];
    pile->beside = *first;
    return *first = id;
}

Position pack(Table *table, const Board *board) {
    Position position;
    memset(&position, 0, sizeof position);
    for (int slot = 0; slot < table->rules.piles; slot++)
        for (int at = 0; at < board->heights[slot]; at++)
            position.piles[slot] = stack(table, position.piles[slot], board->piles[slot][at]);
    for (int slot = 0; slot < table->rules.cells; slot++)
        if (board->cells[slot]) position.cells[position.in_cells++] = board->cells[slot];
    memcpy(position.lower, board->lower, SUITS);
    memcpy(position.higher, board->higher, SUITS);
    return position;
}
