/* Comparing positions, and carrying out steps on them. */
#include <string.h>

#include "position.h"

uint64_t hash_home(const Position *position) {
    uint32_t lower, higher;
    memcpy(&lower, position->lower, SUITS);
    memcpy(&higher, position->higher, SUITS);
    /* Each height has a half-byte, in an order that is the same on every machine. */
    uint32_t both = higher << 4 | lower;
    const uint8_t *suits = (const uint8_t *)&both;
    uint64_t value = suits[0] | suits[1] << 8 | suits[2] << 16 | (uint64_t)suits[3] << 24;
    return mix(~value);
}

/* The cells are left out here and below: they hold whatever is nowhere else. */
uint64_t hash_position(const Table *table, const Position *position) {
    uint64_t hash = hash_home(position);
    for (int slot = 0; slot < MOST_PILES; slot++) hash += table->piles[position->piles[slot]].hash;
    return hash;
}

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

bool is_won(const Position *position) {
    const uint8_t *lower = position->lower;
    return lower[0] + lower[1] + lower[2] + lower[3] == SUITS * KING;
}

static inline int least(int one, int other) { return one < other ? one : other; }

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
static inline void move(Table *table, Position *position, int source, int target, Card card,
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

void send_safe_cards(Table *table, Position *position, Trace *trace) {
    for (;;) {
        Cards safe = safe_cards(&table->rules, position);
        int slot = 0, cell = 0;
        while (slot < table->rules.piles && !(safe & BIT(top(table, position, slot)))) slot++;
        if (slot < table->rules.piles) {
            move(table, position, slot, HOME, top(table, position, slot), 1, trace);
            continue;
        }
        while (cell < position->in_cells && !(safe & BIT(position->cells[cell]))) cell++;
        if (cell == position->in_cells) return;
        move(table, position, CELL, HOME, position->cells[cell], 1, trace);
    }
}

/* A move from a cell to a pile can be taken back, so making it at once loses nothing and
   spares the search every position that differs only by it. Gives the number of moves. */
static int settle(Table *table, Position *position, Trace *trace) {
    Cards kings = table->rules.empty_pile == TAKES_KINGS ? 0x2000200020002000u : 0, waiting = 0;
    int before = position->in_cells;
    for (int cell = 0; cell < before; cell++) waiting |= BIT(position->cells[cell]);
    for (int slot = 0; waiting && slot < table->rules.piles; slot++)
        for (;;) {
            Card holder = top(table, position, slot);
            Cards fit = waiting & (holder ? table->guests[holder] : kings);
            if (!fit) break;
            move(table, position, CELL, slot, (Card)first_card(fit), 1, trace);
            waiting = 0;
            for (int cell = 0; cell < position->in_cells; cell++)
                waiting |= BIT(position->cells[cell]);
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
