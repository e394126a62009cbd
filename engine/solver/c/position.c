/* Comparing positions, and carrying out steps on them. */
#include <stdlib.h>
#include <string.h>

#include "position.h"

bool same_position(const Position *one, const Position *other) {
    if (memcmp(one->lower, other->lower, SUITS) || memcmp(one->higher, other->higher, SUITS))
        return false;
    if (!memcmp(one->piles, other->piles, sizeof one->piles)) return true;
    for (int slot = 0; slot < MOST_PILES; slot++) {
        PileId pile = one->piles[slot];
        if (pile == other->piles[slot]) continue;
        int surplus = 0;
        for (int at = 0; at < MOST_PILES; at++)
            surplus += (one->piles[at] == pile) - (other->piles[at] == pile);
        if (surplus) return false;
    }
    return true;
}

/* The rule of `is_safe` in moves.py. */
static inline Cards safe_cards(const Rules *rules, const Position *position) {
    const uint8_t *lower = position->lower;
    Cards safe = 0;
    for (int suit = 0; suit < SUITS; suit++) {
        int highest = KING;
        if (rules->build == ALTERNATE_COLOURS || rules->build == ANY_SUIT) {
            highest = least(lower[suit ^ 1], lower[suit ^ 2]);
            if (rules->build == ANY_SUIT) highest = least(highest, lower[suit ^ 3]);
            if (rules->from_home) highest = least(highest, lower[suit ^ 3] + 1);
        }
        safe |= (Cards)((lower[suit] < 2) | (lower[suit] <= highest))
                << (16 * suit + lower[suit] + 1);
    }
    return safe;
}

/* Moves `count` cards, led by `card`, and trusts that they may. */
ALWAYS_INLINE void move(Table *table, Position *position, int source, int target, Card card,
                        int count, Trace *trace) {
    Card run[KING];
    int suit = SUIT(card);
    if (trace) {
        Traced traced = {(uint8_t)source, (uint8_t)target, (uint8_t)count, card, 0, 0, 0};
        if (source < CELL) traced.source_pile = position->piles[source];
        if (target < CELL) traced.target_pile = position->piles[target];
        trace->moves[trace->length] = traced;
    }
    run[0] = card;
    if (source < CELL) {
        for (int at = count - 1; at >= 0; at--) {
            const Pile *pile = &table->piles[position->piles[source]];
            run[at] = pile->top;
            position->piles[source] = pile->below;
        }
    } else if (source == CELL) {
        int slot = --position->in_cells;
        Card last = position->cells[slot];
        while (slot && position->cells[slot] != card) slot--;
        position->cells[slot] = last;
        position->cells[position->in_cells] = 0;
    } else if (position->lower[suit] == RANK(card)) {
        position->lower[suit]--;
    } else {
        position->higher[suit]--;
    }

    if (target < CELL) {
        for (int at = 0; at < count; at++)
            position->piles[target] = stack(table, position->piles[target], run[at]);
    } else if (target == CELL) {
        position->cells[position->in_cells++] = card;
    } else if (position->higher[suit] == RANK(card) - 1) {
        position->higher[suit]++;
    } else {
        position->lower[suit]++;
    }
    if (trace) trace->moves[trace->length++].hash = hash_position(table, position);
}

static inline Card top(const Table *table, const Position *position, int slot) {
    return table->piles[position->piles[slot]].top;
}

static inline Cards cards_in_cells(const Position *position) {
    Cards cards = 0;
    for (int cell = 0; cell < MOST_CELLS; cell++) cards |= BIT(position->cells[cell]);
    return cards & ~BIT(0);
}

void send_safe_cards(Table *table, Position *position, Trace *trace) {
    for (;;) {
        Cards safe = safe_cards(&table->rules, position), tops = 0;
        for (int slot = 0; slot < MOST_PILES; slot++) tops |= BIT(top(table, position, slot));
        int slot = 0;
        if (safe & tops) {
            while (!(safe & BIT(top(table, position, slot)))) slot++;
            move(table, position, slot, HOME, top(table, position, slot), 1, trace);
        } else if (safe & cards_in_cells(position)) {
            while (!(safe & BIT(position->cells[slot]))) slot++;
            move(table, position, CELL, HOME, position->cells[slot], 1, trace);
        } else {
            return;
        }
    }
}

/* A move from a cell to a pile can be taken back, so making it at once loses nothing and
   spares the search every position that differs only by it. Gives the number of moves. */
static int settle(Table *table, Position *position, Trace *trace) {
    Cards waiting = cards_in_cells(position), slots = 0;
    int before = position->in_cells;
    for (int slot = 0; slot < table->rules.piles; slot++)
        slots |= (Cards)((waiting & table->piles[position->piles[slot]].takes) != 0) << slot;
    for (; slots; slots &= slots - 1) {
        int slot = lowest_bit(slots);
        for (Cards fit; (fit = waiting & table->piles[position->piles[slot]].takes) != 0;) {
            move(table, position, CELL, slot, (Card)lowest_bit(fit), 1, trace);
            waiting = cards_in_cells(position);
        }
    }
    return before - position->in_cells;
}

/* Gives what the step costs: its moves, but not those home, as every win has them. */
int take_step(Table *table, Position *position, Step step, Trace *trace) {
    for (unsigned lift = 0; lift < step.lifts; lift++)
        move(table, position, step.source, CELL, top(table, position, step.source), 1, trace);
    for (unsigned lift = 0; lift < step.clears; lift++)
        move(table, position, step.target, CELL, top(table, position, step.target), 1, trace);
    if (step.count)
        move(table, position, step.source, step.target, (Card)step.card, step.count, trace);
    else
        move(table, position, CELL, step.target, (Card)step.card, 1, trace);
    send_safe_cards(table, position, trace);
    int cost = step.lifts + step.clears + (step.target != HOME) + (step.source == HOME);
    return step.settles ? cost + settle(table, position, trace) : cost;
}

/* For `passes_any`. The caller frees them. */
uint64_t *hash_boards(Table *table, const Board *boards, size_t count) {
    uint64_t *hashes = malloc((count + 1) * sizeof *hashes);
    for (size_t at = 0; hashes && at < count; at++) {
        Position position = pack(table, &boards[at]);
        hashes[at] = hash_position(table, &position);
    }
    return hashes;
}

/* Whether any move of a step ends on one of these boards. */
bool passes_any(Table *table, Position position, Step step, const uint64_t *hashes, size_t count) {
    Trace trace;
    trace.length = 0;
    take_step(table, &position, step, &trace);
    for (int move = 0; move < trace.length; move++)
        for (size_t at = 0; at < count; at++)
            if (trace.moves[move].hash == hashes[at]) return true;
    return false;
}
