/* The fewest cards that must be lifted if cells never run out: a bound for a game of two decks.

   Which twin goes home first makes this a search of its own. Suits taken apart need no more lifts
   than they do together, so single suits bound pairs of them, and pairs bound all four. */
#include <stdlib.h>
#include <string.h>

#include "position.h"

enum { VISITS_A_POSITION = 8, FEWEST_KNOWN = 256, MOST_KNOWN = 1 << 19, TOO_MANY = 255 };

typedef struct {
    uint32_t lying[SUITS]; /* two bits a rank, for the copies that are still in their piles */
    uint8_t lower[SUITS], higher[SUITS];
} Layout;

typedef struct {
    Layout layout;
    uint8_t at_least, at_most;
} Known;

typedef struct {
    uint32_t above[SUITS][2 * KING][SUITS];
    Known *known; /* a cache */
    size_t mask;
    Budget *budget;
    int64_t visits;
    bool ended;
} Lifter;

static int copies_lying(const Layout *layout, int suit, int rank) {
    uint32_t copies = layout->lying[suit] >> 2 * (rank - 1);
    return (int)((copies & 1) + (copies >> 1 & 1));
}

static bool is_loose(const Layout *layout, int suit, int rank) {
    return 1 + (rank > layout->higher[suit]) > copies_lying(layout, suit, rank);
}

static void send_home(Layout *layout, int suit, int rank) {
    ++*(layout->higher[suit] == rank - 1 ? &layout->higher[suit] : &layout->lower[suit]);
}

static bool is_on_top(const Lifter *lifter, const Layout *layout, int suit, int bit) {
    uint32_t covers = 0;
    for (int other = 0; other < SUITS; other++)
        covers |= lifter->above[suit][bit][other] & layout->lying[other];
    return layout->lying[suit] >> bit & 1 && !covers;
}

/* Sends home every free card that the lower foundation wants, which never costs a lift. */
static void settle(const Lifter *lifter, Layout *layout) {
    for (int suit = 0, stuck = 0; stuck < SUITS; suit = (suit + 1) % SUITS, stuck++) {
        while (layout->lower[suit] < KING) {
            int rank = layout->lower[suit] + 1, bit = 2 * (rank - 1);
            if (!is_loose(layout, suit, rank)) {
                bit += !is_on_top(lifter, layout, suit, bit);
                if (!is_on_top(lifter, layout, suit, bit)) break;
                layout->lying[suit] ^= 1u << bit;
                stuck = 0;
            }
            send_home(layout, suit, rank);
        }
    }
}

static int deepen(Lifter *lifter, Layout layout);

static int lifts_of_suits(Lifter *lifter, Layout layout, int suits) {
    for (int suit = 0; suit < SUITS; suit++)
        if (!(suits >> suit & 1)) {
            layout.lying[suit] = 0;
            layout.lower[suit] = layout.higher[suit] = KING;
        }
    return deepen(lifter, layout);
}

/* The best bound from two halves of the suits. */
static int lifts_apart(Lifter *lifter, const Layout *layout) {
    int suits = 0, best = 0;
    for (int suit = 0; suit < SUITS; suit++) suits |= (layout->lying[suit] != 0) << suit;
    int first = suits & -suits, others = suits ^ first;
    if (count_bits((uint64_t)others) == 1)
        return lifts_of_suits(lifter, *layout, first) + lifts_of_suits(lifter, *layout, others);
    for (; others; others &= others - 1) {
        int pair = first | (others & -others);
        int lifts = lifts_of_suits(lifter, *layout, pair);
        lifts += lifts_of_suits(lifter, *layout, suits ^ pair);
        if (lifts > best) best = lifts;
    }
    return best;
}

static int try_within(Lifter *lifter, Layout layout, int limit);

/* As `try_within`, if a copy of this card is the next to go straight home. */
static int try_card(Lifter *lifter, const Layout *layout, int suit, int rank, int limit) {
    int best = TOO_MANY;
    for (int bit = 2 * (rank - 1); bit < 2 * rank && best > limit; bit++) {
        if (!(layout->lying[suit] >> bit & 1)) continue;
        Layout next = *layout;
        int lifts = 0;
        for (int other = 0; other < SUITS; other++) {
            uint32_t covers = lifter->above[suit][bit][other] & next.lying[other];
            lifts += count_bits(covers);
            next.lying[other] ^= covers;
        }
        next.lying[suit] ^= 1u << bit;
        send_home(&next, suit, rank);
        best = least(best, lifts > limit ? lifts : lifts + try_within(lifter, next, limit - lifts));
    }
    return best;
}

/* An answer over `limit` is a proven bound. Any other means that so many lifts may do. */
static int try_within(Lifter *lifter, Layout layout, int limit) {
    settle(lifter, &layout);
    uint64_t words[sizeof layout / sizeof(uint64_t)];
    memcpy(words, &layout, sizeof words);
    if (!(words[0] | words[1])) return 0;
    Known *slot = &lifter->known[mix(words[0] + mix(words[1] + mix(words[2]))) & lifter->mask];
    Known known = *slot;
    if (memcmp(&known.layout, &layout, sizeof layout)) {
        known.layout = layout;
        known.at_least = (uint8_t)lifts_apart(lifter, &layout);
        known.at_most = TOO_MANY;
    }
    if (known.at_least <= limit && known.at_most > limit) {
        lifter->ended |= ++lifter->visits % VISITS_A_POSITION == 0 && !spend(lifter->budget);
        if (lifter->ended) return 0;
        int best = TOO_MANY;
        for (int suit = 0; suit < SUITS && best > limit; suit++) {
            if (layout.lower[suit] < layout.higher[suit])
                best = least(best, try_card(lifter, &layout, suit, layout.lower[suit] + 1, limit));
            /* Lifted cards go to the higher foundation only to let one that lies follow them. */
            Layout next = layout;
            for (int rank = layout.higher[suit] + 1; rank <= KING && best > limit; rank++) {
                best = least(best, try_card(lifter, &next, suit, rank, limit));
                if (!is_loose(&next, suit, rank)) break;
                next.higher[suit]++;
            }
        }
        if (lifter->ended) return 0;
        *(best > limit ? &known.at_least : &known.at_most) = (uint8_t)best;
    }
    *slot = known;
    return known.at_least > limit ? known.at_least : known.at_most;
}

/* The fewest lifts, or as near to that from below as the budget allows. */
static int deepen(Lifter *lifter, Layout layout) {
    int limit = 0;
    for (int bound; (bound = try_within(lifter, layout, limit)) > limit;) limit = bound;
    return limit;
}

int fewest_lifts(const Rules *rules, const Board *board, Budget *budget) {
    Lifter lifter;
    Layout layout;
    memset(&lifter, 0, sizeof lifter);
    memset(&layout, 0, sizeof layout);
    memcpy(layout.lower, board->lower, SUITS);
    memcpy(layout.higher, board->higher, SUITS);
    for (int slot = 0; slot < rules->piles; slot++) {
        uint32_t above[SUITS] = {0};
        for (int at = board->heights[slot] - 1; at >= 0; at--) {
            int suit = SUIT(board->piles[slot][at]), bit = 2 * (RANK(board->piles[slot][at]) - 1);
            bit += (int)(layout.lying[suit] >> bit & 1);
            memcpy(lifter.above[suit][bit], above, sizeof above);
            layout.lying[suit] |= 1u << bit;
            above[suit] |= 1u << bit;
        }
    }
    size_t slots = FEWEST_KNOWN;
    while (slots < MOST_KNOWN && (int64_t)slots / 16 < budget->limit - budget->spent) slots *= 2;
    if (slots * sizeof(Known) > budget->memory) return 0;
    lifter.known = calloc(slots, sizeof(Known));
    lifter.mask = slots - 1;
    lifter.budget = budget;
    int lifts = lifter.known ? deepen(&lifter, layout) : 0;
    free(lifter.known);
    return lifts;
}
