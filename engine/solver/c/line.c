/* From the search's moves, in which piles and cells have no order, to the engine's. */
#include <stdlib.h>
#include <string.h>

#include "store.h"

typedef struct {
    PileId piles[MOST_PILES];
    Card cells[MOST_CELLS];
} Places;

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

static bool extend_line(Table *table, Places *places, const Trace *trace, Line *line) {
    if (!trace->length) return true;
    uint8_t *bytes = realloc(line->bytes, line->size + (size_t)trace->length * (3 + KING));
    if (!bytes) return false;
    line->bytes = bytes;
    for (int at = 0; at < trace->length; at++)
        line->size += write_move(table, places, &trace->moves[at], bytes + line->size);
    return true;
}

/* Writes the way to a node from the first of its ancestors, which was made from `board`. */
bool write_line(Table *table, const Store *store, const Board *board, NodeId last, Line *line) {
    size_t length = 0;
    for (NodeId id = last; id; id = node_at(store, id)->parent) length++;
    const Node **path = malloc(length * sizeof *path);
    if (!path) return false;
    size_t at = length;
    for (NodeId id = last; id; id = path[at]->parent) path[--at] = node_at(store, id);

    Position position = pack(table, board);
    Places places;
    memcpy(places.piles, position.piles, sizeof places.piles);
    memcpy(places.cells, board->cells, sizeof places.cells);
    Trace trace;
    trace.length = 0;
    send_safe_cards(table, &position, &trace);
    bool written = extend_line(table, &places, &trace, line);
    for (at = 1; written && at < length; at++) {
        position = path[at - 1]->position;
        trace.length = 0;
        take_step(table, &position, path[at]->step, &trace);
        written = extend_line(table, &places, &trace, line);
    }
    free(path);
    return written;
}
