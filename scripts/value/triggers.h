// Finds the chains that lie ready on a field, as src/planner/eval/trigger.rs does.
#pragma once
#include "field.h"

constexpr int MOST_NEEDED = 3, DEEPEST = 2;

INLINE Cells two_of(Cells a, Cells b, Cells c) { return (a & b) | (c & (a | b)); }

// The cells in which a piece of the colour of `own` would join at least two pieces, and at least three.
struct Joins {
    Cells two, three;
    // The cells in which the lower of two such pieces would make a pop.
    Cells by_two;

    INLINE Joins(Cells own, const Connections& connections) {
        own &= visible();
        Cells below = own.up(), left = own.right(), right = own.left();
        Cells twos = own & connections.connected(), threes = own & connections.threes();
        Cells beside_two = twos.right() | twos.left(), any_two = twos.up() | beside_two;
        two = any_two | two_of(below, left, right);
        three = threes.up() | threes.right() | threes.left() | (below & left & right) |
                (two_of(below, left, right) & any_two);
        by_two = any_two | beside_two.down() | two_of(below, left | left.down(), right | right.down());
    }
};

// The chain that a description plays out.
struct BestChain {
    int links, need, column, code;
    // If its trigger is buried, the group that pops first.
    Cells buried;
};

struct Triggers {
    // For each column and each number of pieces: `links << 3 | code`.
    uint8_t found[WIDTH][MOST_NEEDED];
    int buried_links, buried_depth;
    BestChain best;

    INLINE Triggers(const Field& field, const Connections& connections, int reach) : found{} {
        Cells landings = {};
        UNROLLED for (int x = 0; x < WIDTH; x++) landings |= Cells::in_column(x, reach >> x & 1 ? 0xFFFF : 0);
        landings &= field.tops() & visible();
        find_latent(field, connections, landings);
        find_buried(field, connections, landings);
    }

    INLINE int by_column(int x) const { return most(found[x][0], most(found[x][1], found[x][2])); }

  private:
    // The cell of the last piece that a pop needs, in each column. Pops that nothing rests on are left out.
    static INLINE Cells openings(const Field& field, const Connections& connections, Cells landings, int code) {
        Cells own = field.holding(code) & visible(), bearing = field.occupied().down() & ~connections.above;
        bearing = own & connections.grown(connections.grown(bearing));
        Joins joins(own, connections);
        Cells beside = bearing.left() | bearing.right(), one = bearing.up() | beside, two = one | beside.down();
        Cells by_two = landings & joins.by_two & ~joins.three & two;
        Cells by_three = landings & ~joins.by_two & (two | beside.down(2));
        return ((landings & joins.three & one) | by_two.up() | by_three.up(2)) & visible();
    }

    INLINE void find_latent(const Field& field, const Connections& connections, Cells landings) {
        Cells open[COLOURS];
        UNROLLED for (int c = 0; c < COLOURS; c++) open[c] = openings(field, connections, landings, FIRST_COLOUR + c);
        // One loop runs all the chains, a link at a time, so that the threads of a GPU stay in step.
        Field trial = field;
        for (int colour = 0, x = 0, need = 0, links = 0;;) {
            if (need == 0) {
                while (colour < COLOURS && !open[colour].any()) colour++;
                if (colour == COLOURS) break;
                Cells cell = open[colour].lowest();
                open[colour] &= ~cell;
                x = (cell.a ? 0 : cell.b ? 2 : 4) + ((cell.a | cell.b | cell.c) > 0xFFFF);
                need = ones(2 * cell[x] - 1) - field.height(x);
                trial = field;
                trial.drop(x, FIRST_COLOUR + colour, need);
                links = 0;
            }
            Cells popped = trial.connections().popping();
            if (popped.any()) {
                trial.pop(popped);
                links++;
            } else {
                if (links >= 2) found[x][need - 1] = most(found[x][need - 1], links << 3 | (FIRST_COLOUR + colour));
                need = 0;
            }
        }
        int key = 0;
        UNROLLED for (int x = 0; x < WIDTH; x++) {
            UNROLLED for (int need = 1; need <= MOST_NEEDED; need++) {
                int chain = found[x][need - 1];
                key = most(key, chain >> 3 << 8 | (MOST_NEEDED - need) << 6 | x << 3 | (chain & 7));
            }
        }
        best = {key >> 8, key >> 8 ? MOST_NEEDED - (key >> 6 & 3) : 0, key >> 3 & 7, key & 7, {}};
    }

    INLINE void find_buried(const Field& field, const Connections& connections, Cells landings) {
        Cells open = landings.down() | landings.left() | landings.right();
        Cells untried = connections.threes() & ~connections.grown(connections.grown(open)), longest = {};
        int key = 0;
        for (int depth = 0; depth <= DEEPEST;) {
            Cells cell = (untried & field.tops().down(depth + 1)).lowest();
            if (!cell.any()) {
                depth++;
                continue;
            }
            int x = (cell.a ? 0 : cell.b ? 2 : 4) + ((cell.a | cell.b | cell.c) > 0xFFFF), links = 0;
            Cells group = connections.grown(connections.grown(cell));
            untried &= ~group;
            Field trial = field;
            for (Cells popped = group; popped.any(); popped = trial.connections().popping()) {
                trial.pop(popped);
                links++;
            }
            int own = 64 * links + 8 * (DEEPEST - depth) + x;
            if (links >= 2 && own > key) {
                key = own;
                longest = group;
            }
        }
        buried_links = key >> 6;
        buried_depth = key ? DEEPEST - (key >> 3 & 7) : 0;
        if (buried_links >= best.links + 2) {
            best = {buried_links, MOST_NEEDED + 1, key & 7, field.code_of(longest), longest};
        }
    }
};
