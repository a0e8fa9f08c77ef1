// The boards that one step of training rates and learns from.
//
// Each game holds a few siblings: boards that one pair might have left. A step places the next pair on each
// sibling in every way, and the network rates those children for every pair that may follow. A sibling is then
// worth the mean, over those pairs, of its best child.
#pragma once
#include "description.h"

constexpr int SIBLINGS = 4, CHILDREN = SIBLINGS * PLACEMENTS;
// The pairs that play differently, and the outputs that the network has room for.
constexpr int PAIRS = 10, OUTPUTS = 16;
// The worth of a move that can't be made.
constexpr float NO_MOVE = -1e9f;
constexpr int FIGURES = 16;

// The first four outputs are for the pairs of one colour.
INLINE int output_for(Pair pair) {
    int low = least(pair.axis, pair.child) - FIRST_COLOUR, high = most(pair.axis, pair.child) - FIRST_COLOUR;
    return low == high ? low : COLOURS + high * (high - 1) / 2 + low;
}

INLINE float chance_of_output(int output) { return output < COLOURS ? 1 / 16.0f : 1 / 8.0f; }

// Pair number `turn` of a game. As in Tsu, the first two pairs have at most three colours.
INLINE Pair dealt(Random queue, int turn) {
    Random random = {queue.state + 0x632BE59BD9B4E019 * turn};
    int colours = turn < 2 ? COLOURS - 1 : COLOURS, axis = random.below(colours);
    return {FIRST_COLOUR + axis, FIRST_COLOUR + random.below(colours)};
}

struct Game;
struct Child;

// The arrays of one step. They belong to the trainer.
struct Batch {
    int games;
    // Whether the players try moves that they would not choose, and meet rules and openings of every kind.
    int explores;
    // The goal of every game if they don't.
    int goal;
    float discount;
    Game* game;
    // For each game, sibling and placement.
    Child* children;
    Description* described;
    float* outputs;
    // For each game and sibling. A sample whose weight is 0 is not learned from.
    Description* samples;
    float* targets;
    float* weights;
    // For each game: the output that its samples teach, and sums over the games that it has finished.
    int64_t* taught;
    float* figures;
};

// The placement of this rank by `worths`, leaving out those in `taken`. Past the last it gives the last, or -1.
INLINE int ranked(const float* worths, int taken, int rank) {
    int chosen = -1;
    for (; rank >= 0; rank--) {
        int best = -1;
        for (int move = 0; move < PLACEMENTS; move++) {
            if (!(taken >> move & 1) && worths[move] > NO_MOVE && (best < 0 || worths[move] > worths[best])) best = move;
        }
        if (best < 0) break;
        chosen = best;
        taken |= 1 << best;
    }
    return chosen;
}

// Mostly the runners-up, since a player must tell those from the best. The last sibling may be any move.
INLINE int rank_of_sibling(int sibling, Random& random) {
    return random.below(1 + random.below(sibling + 1 == SIBLINGS ? PLACEMENTS : 3 * sibling));
}
