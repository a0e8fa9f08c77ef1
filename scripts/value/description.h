// What the value network is told of a field. It must equal what src/planner/value/description.rs
// works out. A test there compares the two on the boards that examples.cpp prints.
#pragma once
#include "triggers.h"

// The features, the rules, the room at the top and the goal. Zeros fill up the last vector.
constexpr int NUMBERS = 144;
// The words of 16 bits that describe each colour.
constexpr int WORDS = 16;

struct alignas(16) Description {
    uint8_t numbers[NUMBERS];
    uint16_t words[COLOURS][WORDS];
};

struct Writer {
    uint8_t* next;

    INLINE void put(int number) { *next++ = within(number, 0, 255); }
    INLINE void flag(bool holds) { put(64 * holds); }
    INLINE void by_column(Cells cells) {
        UNROLLED for (int x = 0; x < WIDTH; x++) put(ones(cells[x]));
    }
};

// The best chain, played out.
struct PlayedChain {
    Field left;
    Cells first, last, touched;
    int tally, spent, links;
    // For each colour and column, what one more piece there would do. Bit 0: it joins a link. Bit 1: it makes a
    // pop of its own before the chain's end. Bit 2: that pop comes with the last link.
    // Bits 3, 4 and 5 say that the colour pops in the column with the last link, the first and the second.
    Cells roles[COLOURS];

    INLINE PlayedChain(const Field& field, const BestChain& best)
        : left(field), first{}, last{}, touched{}, tally(0), spent(0), links(0), roles{} {
        if (!best.buried.any()) left.drop(best.column, best.code, best.need);
        for (;; links++) {
            Connections connections = left.connections();
            Cells popped = connections.popping() | (links == 0 ? best.buried : Cells{});
            if (!popped.any()) break;
            UNROLLED for (int c = 0; c < COLOURS; c++) add_link(roles[c], connections, popped, FIRST_COLOUR + c);
            int pieces = popped.count(), bonus = pieces >= 8 ? pieces - 5 : pieces > 4 ? pieces - 3 : 0;
            tally += pieces * most(most(8 * links, 32 * (links - 2)) + bonus, 1);
            spent += pieces;
            if (links == 0) first = popped;
            last = popped;
            touched |= left.pop(popped);
        }
    }

  private:
    INLINE void add_link(Cells& role, const Connections& connections, Cells popped, int code) const {
        Cells own = left.holding(code), tops = left.tops() & visible(), here = (own & popped).columns();
        Cells waiting = ~(role | role.down()) & Cells::rows(1);
        Cells joins = (tops & (own & popped).neighbours()).columns() & waiting;
        Cells pops = (tops & Joins(own & ~popped, connections).three).columns() & waiting & ~joins;
        role = (role & Cells::rows(0b110011)) | joins | pops.up() | pops.up(2) | here.up(3);
        if (links < 2) role |= here.up(4 + links);
    }
};

// A field, with all that its description is made from.
struct Describer {
    const Field& field;
    const Rules& rules;
    Connections connections;
    int reach;
    Triggers triggers;
    PlayedChain chain;
    Connections left_connections;

    INLINE Describer(const Field& field, const Rules& rules)
        : field(field), rules(rules), connections(field.connections()), reach(rules.reach(field)),
          triggers(field, connections, reach), chain(field, triggers.best), left_connections(chain.left.connections()) {
    }

    INLINE void features(Writer& out) const {
        out.put(COLOURS);
        outline(out);
        colour_layout(field, connections, out);
        latent(out);
        played(out);
        Cells by_one = {}, by_two = {};
        UNROLLED for (int c = 0; c < COLOURS; c++) {
            Joins joins(chain.left.holding(FIRST_COLOUR + c), left_connections);
            by_one |= joins.three & chain.left.tops() & visible();
            by_two |= joins.by_two & chain.left.tops() & visible().down();
        }
        by_two &= ~by_one;
        out.by_column(chain.left.occupied());
        colour_layout(chain.left, left_connections, out);
        out.by_column(by_one | by_one.up() | by_two);
        out.by_column(left_connections.connected());
        around_trigger(out);
        surface(out);
        tail(by_one, out);
        tail(by_two, out);
        left_colours(out);
    }

    // The features, and then the rules and the room at the top.
    INLINE void numbers(Writer& out) const {
        features(out);
        out.put(32 * (VISIBLE - rules.death_row));
        out.flag(rules.climbs);
        out.flag(rules.overflow);
        out.put(field.occupied().count());
        UNROLLED for (int x = 0; x < WIDTH; x++) {
            out.put(16 * (VISIBLE - rules.ceilings[x]));
            out.flag(reach >> x & 1);
            out.put(32 * (field.height(x) - 9));
        }
    }

    INLINE void all_colours(Description& description) const {
        UNROLLED for (int c = 0; c < COLOURS; c++) colour_words(c, description.words[c]);
    }

  private:
    INLINE void colour_words(int colour, uint16_t* words) const {
        int code = FIRST_COLOUR + colour, links = triggers.best.links;
        Cells own = field.holding(code), left = chain.left.holding(code);
        Joins now(own, connections), later(left, left_connections);
        words[12] = words[13] = words[14] = 0;
        UNROLLED for (int x = 0; x < WIDTH; x++) {
            int y = field.height(x), z = chain.left.height(x), longest = 0, byte = 0;
            words[x] = rows(own[x], y - 4, 4) | rows(own.right()[x], y - 2, 5) << 4 |
                       rows(own.left()[x], y - 2, 5) << 9 | rows(now.two[x], y, 1) << 14 |
                       rows(now.three[x], y, 1) << 15;
            words[WIDTH + x] = rows(left[x], z - 3, 3) | rows(left.right()[x], z - 1, 3) << 3 |
                               rows(left.left()[x], z - 1, 3) << 6 | rows(later.two[x], z, 1) << 9 |
                               rows(later.three[x], z, 1) << 10 | (chain.roles[colour][x] & 15) << 11 | (ones(left[x]) >= 2) << 15;
            UNROLLED for (int need = 0; need < MOST_NEEDED; need++) {
                int found = triggers.found[x][need], length = (found & 7) == code ? found >> 3 : 0;
                byte |= (length > 0) << need;
                longest = most(longest, length);
            }
            if (longest > 0) byte |= (2 * longest >= links) << 3 | (longest + 1 >= links) << 4 | (longest >= links) << 5;
            byte |= chain.roles[colour][x] >> 4 << 6;
            words[12 + x / 2] |= byte << x % 2 * 8;
        }
        words[15] = (triggers.best.code == code) | ((1 << least(left.count(), 7)) - 1) << 1 |
                    ((1 << least(own.count() / 3, 8)) - 1) << 8;
    }

    // `count` rows of a column, from row `start`, which may lie under the floor.
    static INLINE int rows(uint32_t column, int start, int count) { return column << 4 >> (start + 4) & ((1 << count) - 1); }

    static INLINE int rise(int own, int other) { return within(other + 4 - own, 0, 8); }

    static INLINE void colour_layout(const Field& field, const Connections& connections, Writer& out) {
        out.put(connections.above.count());
        out.put(connections.beside.count());
        out.put(connections.with_two().count());
        out.put((field.coloured() & ~connections.connected()).count());
        UNROLLED for (int by = 1; by <= 2; by++) {
            out.put((field.matching(0, by + 1) & ~connections.above).count() +
                    (field.matching(1, by) & ~connections.beside).count() +
                    (field.matching(-1, by) & ~connections.beside.right()).count());
        }
        out.put(field.garbage().count());
    }

    INLINE void outline(Writer& out) const {
        int room = 0;
        out.by_column(field.occupied());
        UNROLLED for (int x = 1; x < WIDTH; x++) out.put(apart(field.height(x - 1), field.height(x)));
        UNROLLED for (int x = 0; x < WIDTH; x++) room += (reach >> x & 1) * (VISIBLE + 1 - field.height(x));
        out.put(room);
        out.put((field.occupied() & Cells::rows(1 << (VISIBLE - 1))).count());
    }

    INLINE void latent(Writer& out) const {
        const BestChain& best = triggers.best;
        int longest = 0, nearly = 0, x = best.column;
        UNROLLED for (int x = 0; x < WIDTH; x++) out.put(triggers.by_column(x) >> 3);
        UNROLLED for (int need = 0; need < MOST_NEEDED; need++) {
            int links = 0;
            UNROLLED for (int x = 0; x < WIDTH; x++) links = most(links, triggers.found[x][need] >> 3);
            out.put(links);
            longest = most(longest, links);
        }
        UNROLLED for (int x = 0; x < WIDTH; x++) nearly += triggers.by_column(x) >> 3 >= most(longest - 1, 1);
        out.put(nearly);
        out.put(best.links);
        out.put(best.need);
        UNROLLED for (int other = 0; other < WIDTH; other++) out.put(best.need && other == x);
        out.put(best.need ? field.height(x) : 0);
        int rim = most(field.height(most(x - 1, 0)), field.height(least(x + 1, WIDTH - 1)));
        out.put(best.need ? rim - field.height(x) : 0);
    }

    INLINE void played(Writer& out) const {
        uint32_t last_rows = 0;
        out.put(least(chain.tally, 0xFFFF) >> 8);
        out.put(chain.spent - 4 * chain.links);
        out.by_column(chain.last);
        UNROLLED for (int x = 0; x < WIDTH; x++) last_rows |= chain.last[x];
        out.put(last_rows ? ones((last_rows - 1) & ~last_rows) : 0);
        UNROLLED for (int x = 0; x < WIDTH; x++) {
            out.put(ones((chain.touched[x] - 1) & ~chain.touched[x] & chain.left.occupied()[x]));
        }
    }

    INLINE void around_trigger(Writer& out) const {
        const BestChain& best = triggers.best;
        int other = 0, load = 0;
        UNROLLED for (int x = 0; x < WIDTH; x++) {
            if ((triggers.by_column(x) & 7) != best.code) other = most(other, triggers.by_column(x) >> 3);
        }
        out.put(triggers.buried_links);
        out.put(triggers.buried_depth);
        out.put(best.buried.any());
        out.put(other);
        UNROLLED for (int place = 0; place < 4; place++) {
            int x = best.column + place - 2 + place / 2, height = x >= 0 && x < WIDTH ? field.height(x) : 2 * VISIBLE;
            out.put(best.need ? rise(field.height(best.column), height) : 0);
        }
        Cells occupied = field.occupied(), first = chain.first & occupied;
        out.by_column(first);
        out.put(((first.left() | first.right() | first.up()) & ~occupied).count());
        UNROLLED for (int x = 0; x < WIDTH; x++) load += least(ones(occupied[x] & ~(first[x] | (first[x] - 1))), 3);
        out.put(load);
        out.put((field.holding(best.code) & occupied & ~occupied.down(2) & ~first).count());
    }

    INLINE void surface(Writer& out) const {
        Cells tops = field.tops().down() & field.coloured();
        int matches = 0, wells = 0, peaks = 0, previous = 0;
        out.by_column(tops | (tops & connections.connected()).up() | (tops & connections.threes()).up(2));
        UNROLLED for (int x = 0; x < WIDTH; x++) {
            int code = field.code_of(Cells::in_column(x, tops[x]));
            int left = field.height(x == 0 ? 1 : x - 1), right = field.height(x + 1 == WIDTH ? x - 1 : x + 1);
            matches += code && code == previous;
            previous = code;
            wells += most(least(left, right) - field.height(x), 0);
            peaks += most(field.height(x) - most(left, right), 0);
        }
        out.put(matches);
        out.put(wells);
        out.put(peaks);
    }

    INLINE void tail(Cells openings, Writer& out) const {
        int count = 0;
        UNROLLED for (int x = 0; x < WIDTH; x++) {
            count += (reach >> x & 1) && field.height(x) <= VISIBLE && chain.last[x] && openings[x];
        }
        out.put(count);
    }

    INLINE void left_colours(Writer& out) const {
        const Field& left = chain.left;
        int largest = 0, fours = 0;
        UNROLLED for (int c = 0; c < COLOURS; c++) {
            largest = most(largest, left.holding(FIRST_COLOUR + c).count());
            fours += left.holding(FIRST_COLOUR + c).count() / 4;
        }
        Cells singles = left.coloured() & ~left_connections.connected();
        out.put(largest);
        out.put(fours);
        out.put(triggers.best.code ? left.holding(triggers.best.code).count() : 0);
        out.put((singles & left.tops().down()).count());
        out.put((singles & left.occupied().down(3)).count());
    }
};
