/* The exact search of python/digging.py, with the same choices in the same order. */
#include <string.h>

#include "kernel.h"

/* A card in a cell lies above the top of any pile, as one that has been lifted does. */
enum { LOOSE = DECK, HEIGHTS = KING + 1, POSITIONS = HEIGHTS * HEIGHTS * HEIGHTS * HEIGHTS };

/* Here a card is its index in the deck: `4 * (rank - 1) + suit`. */
typedef struct {
    uint8_t slots[DECK], under[DECK];
    int heights[MOST_PILES], wanted[SUITS];
    int freed; /* the room that an emptied place gives: none without a cell to lift cards */
    Budget *budget;
    Card order[DECK];
    uint8_t seen[POSITIONS / 8];
} Digger;

typedef struct {
    int lifts, card;
} Choice;

static int list_choices(const Digger *digger, int room, Choice choices[SUITS]) {
    int count = 0;
    for (int suit = 0; suit < SUITS; suit++) {
        int card = digger->wanted[suit];
        if (card >= DECK) continue;
        Choice choice = {digger->heights[digger->slots[card]] - digger->under[card] - 1, card};
        if (choice.lifts <= 0) {
            choices[0] = choice;
            return 1;
        }
        if (choice.lifts > room) continue;
        int at = count++;
        for (; at && choices[at - 1].lifts * 64 + choices[at - 1].card > choice.lifts * 64 + card;
             at--)
            choices[at] = choices[at - 1];
        choices[at] = choice;
    }
    return count;
}

static Verdict visit(Digger *digger, int room, int sent) {
    int position = 0;
    for (int suit = 0; suit < SUITS; suit++)
        position = position * HEIGHTS + digger->wanted[suit] / 4;
    if (digger->seen[position / 8] >> position % 8 & 1) return UNWINNABLE;
    digger->seen[position / 8] |= (uint8_t)(1 << position % 8);
    if (digger->budget && !spend(digger->budget)) return UNKNOWN;
    if (position == POSITIONS - 1) return WINNABLE;

    Choice choices[SUITS];
    int count = list_choices(digger, room, choices);
    for (int at = 0; at < count; at++) {
        int card = choices[at].card, lifts = choices[at].lifts, under = digger->under[card];
        int *height = &digger->heights[digger->slots[card]], before = *height;
        int left = room + digger->freed;
        if (lifts >= 0) {
            *height = under;
            left = room - lifts + (under ? 0 : digger->freed);
        }
        digger->order[sent] = (Card)(card % 4 << 4 | (card / 4 + 1));
        digger->wanted[card % 4] += 4;
        Verdict verdict = visit(digger, left, sent + 1);
        if (verdict != UNWINNABLE) return verdict;
        *height = before;
        digger->wanted[card % 4] = card;
    }
    return UNWINNABLE;
}

/* On a win, `order` has the cards that are not yet home in the order in which they can go. */
Verdict dig(const Rules *rules, const Board *board, Budget *budget, Card order[DECK]) {
    Digger digger;
    memset(&digger, 0, sizeof digger);
    memset(digger.under, LOOSE, DECK);
    digger.budget = budget;
    digger.freed = rules->cells > 0;
    int room = 0;
    for (int slot = 0; slot < rules->cells; slot++) room += !board->cells[slot];
    for (int slot = 0; slot < rules->piles; slot++) {
        digger.heights[slot] = board->heights[slot];
        room += digger.freed && !board->heights[slot];
        for (int under = 0; under < board->heights[slot]; under++) {
            Card card = board->piles[slot][under];
            digger.slots[4 * (RANK(card) - 1) + SUIT(card)] = (uint8_t)slot;
            digger.under[4 * (RANK(card) - 1) + SUIT(card)] = (uint8_t)under;
        }
    }
    for (int suit = 0; suit < SUITS; suit++) digger.wanted[suit] = 4 * board->lower[suit] + suit;
    Verdict verdict = visit(&digger, room, 0);
    memcpy(order, digger.order, DECK);
    return verdict;
}

/* Whether a numbered deal with every card in the piles can be won. The shuffle is in deals.py. */
bool can_dig_deal(const Rules *rules, uint64_t number) {
    Digger digger;
    memset(&digger, 0, sizeof digger);
    digger.freed = rules->cells > 0;
    uint8_t deck[DECK];
    for (int card = 0; card < DECK; card++) deck[card] = (uint8_t)card;
    uint32_t state = (uint32_t)number, mask = number >> 32 ? 0xFFFF : 0x7FFF;
    uint32_t offset = number >> 32 ? 1 : number >> 31 ? 0x8000 : 0;
    for (int left = DECK, slot = 0; left; left--, slot = slot + 1 < rules->piles ? slot + 1 : 0) {
        state = 214013u * state + 2531011u;
        uint32_t index = ((state >> 16 & mask) + offset) % (uint32_t)left;
        digger.slots[deck[index]] = (uint8_t)slot;
        digger.under[deck[index]] = (uint8_t)digger.heights[slot]++;
        deck[index] = deck[left - 1];
    }
    for (int suit = 0; suit < SUITS; suit++) digger.wanted[suit] = suit;
    return visit(&digger, rules->cells, 0) == WINNABLE;
}
