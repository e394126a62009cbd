/* From the search's moves, in which piles and cells have no order, to the engine's. */
#include <stdlib.h>

#include "position.h"

static uint8_t find_pile(const Table *table, const Places *places, PileId pile, int other_than) {
    uint8_t slot = 0;
    while (slot < table->rules.piles - 1 && (places->piles[slot] != pile || slot == other_than))
        slot++;
    return slot;
}

static uint8_t find_cell(const Places *places, Card card) {
    uint8_t slot = 0;
    while (slot < MOST_CELLS - 1 && places->cells[slot] != card) slot++;
    return slot;
}

/* Makes a move in the real places, and writes it at `out`. Gives its size. */
static size_t write_move(Table *table, Places *places, const Traced *move, uint8_t *out) {
    uint8_t source = HOME_PLACE, target = HOME_PLACE, *run = out + 2;
    run[0] = move->card;
    if (move->source < CELL) {
        source = find_pile(table, places, move->source_pile, -1);
        for (int at = move->count - 1; at >= 0; at--) {
            const Pile *pile = &table->piles[places->piles[source]];
            run[at] = pile->top;
            places->piles[source] = pile->below;
        }
    } else if (move->source == CELL) {
        source = FIRST_CELL + find_cell(places, move->card);
        places->cells[source - FIRST_CELL] = 0;
    }
    if (move->target < CELL) {
        target = find_pile(table, places, move->target_pile, source);
        for (int at = 0; at < move->count; at++)
            places->piles[target] = stack(table, places->piles[target], run[at]);
    } else if (move->target == CELL) {
        target = FIRST_CELL + find_cell(places, 0);
        places->cells[target - FIRST_CELL] = move->card;
    }
    out[0] = source;
    out[1] = target;
    run[move->count] = MOVE_END;
    return 3 + (size_t)move->count;
}

bool extend_line(Table *table, Places *places, const Trace *trace, Line *line) {
    if (!trace->length) return true;
    uint8_t *bytes = realloc(line->bytes, line->size + (size_t)trace->length * (3 + KING));
    if (!bytes) return false;
    line->bytes = bytes;
    for (int at = 0; at < trace->length; at++)
        line->size += write_move(table, places, &trace->moves[at], bytes + line->size);
    return true;
}
