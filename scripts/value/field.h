// The rules for one field. This code compiles for a GPU and for a CPU alike.
#pragma once
#include <cmath>
#include <cstdint>

#ifdef __CUDACC__
#define INLINE __host__ __device__ __forceinline__
#define UNROLLED _Pragma("unroll")
#else
#define INLINE inline
#define UNROLLED
#endif

constexpr int WIDTH = 6, VISIBLE = 12, SPAWN = 2, COLOURS = 4, PLACEMENTS = 22;
// A cell's code is 0 if it is empty, and 1 for garbage. The colours' codes follow.
constexpr int FIRST_COLOUR = 2;

INLINE int least(int a, int b) { return a < b ? a : b; }
INLINE int most(int a, int b) { return a > b ? a : b; }
INLINE int within(int value, int low, int high) { return least(most(value, low), high); }
INLINE int apart(int a, int b) { return most(a - b, b - a); }

INLINE int ones(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    return __builtin_popcount(bits);
#endif
}

// SplitMix64.
struct Random {
    uint64_t state;

    INLINE uint32_t next() {
        uint64_t mixed = state += 0x9E3779B97F4A7C15;
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
        return uint32_t(mixed >> 32);
    }
    INLINE int below(int end) { return int(uint64_t(next()) * end >> 32); }
    INLINE bool chance(float share) { return float(next()) < share * 4294967296.0f; }
    INLINE Random split() {
        uint64_t high = next();
        return {high << 32 | next()};
    }
};

// A set of cells. Each word holds two columns of 16 bits, with the floor in the lowest.
struct Cells {
    uint32_t a, b, c;

    // These rows of every column.
    static INLINE Cells rows(uint32_t bits) { return {bits * 0x10001, bits * 0x10001, bits * 0x10001}; }
    static INLINE Cells in_column(int x, uint32_t bits) {
        bits <<= x % 2 * 16;
        return {x < 2 ? bits : 0, x / 2 == 1 ? bits : 0, x >= 4 ? bits : 0};
    }
    INLINE uint32_t operator[](int x) const { return (x < 2 ? a : x < 4 ? b : c) >> x % 2 * 16 & 0xFFFF; }
    INLINE Cells operator&(Cells other) const { return {a & other.a, b & other.b, c & other.c}; }
    INLINE Cells operator|(Cells other) const { return {a | other.a, b | other.b, c | other.c}; }
    INLINE Cells operator^(Cells other) const { return {a ^ other.a, b ^ other.b, c ^ other.c}; }
    INLINE Cells operator+(Cells other) const { return {a + other.a, b + other.b, c + other.c}; }
    INLINE Cells operator~() const { return {~a, ~b, ~c}; }
    INLINE void operator|=(Cells other) { *this = *this | other; }
    INLINE void operator&=(Cells other) { *this = *this & other; }
    INLINE bool any() const { return a | b | c; }
    INLINE int count() const { return ones(a) + ones(b) + ones(c); }
    INLINE Cells lowest() const { return {a & -a, a ? 0 : b & -b, a | b ? 0 : c & -c}; }
    // Bit 0 of each column that has any cell.
    INLINE Cells columns() const { return (*this + rows(0x7FFF)).down(15); }

    // Each of these moves the cells.
    INLINE Cells up(int by = 1) const { return {a << by, b << by, c << by}; }
    INLINE Cells down(int by = 1) const { return Cells{a >> by, b >> by, c >> by} & rows(0xFFFF >> by); }
    INLINE Cells right() const { return {a << 16, b << 16 | a >> 16, c << 16 | b >> 16}; }
    INLINE Cells left() const { return {a >> 16 | b << 16, b >> 16 | c << 16, c >> 16}; }
    INLINE Cells neighbours() const { return up() | down() | left() | right(); }
};

// The rows in which pieces pop.
INLINE Cells visible() { return Cells::rows((1 << VISIBLE) - 1); }

// The pieces whose neighbour above, or to the right, has their colour.
struct Connections {
    Cells above, beside;

    INLINE Cells connected() const { return above | above.up() | beside | beside.right(); }
    INLINE Cells grown(Cells cells) const {
        return cells | (above & cells.down()) | (above & cells).up() | (beside & cells.left()) |
               (beside & cells).right();
    }
    INLINE Cells with_two() const {
        Cells below = above.up(), other = beside.right();
        return (above & below) | (beside & other) | ((above | below) & (beside | other));
    }
    INLINE Cells threes() const { return grown(with_two()); }
    INLINE Cells popping() const {
        Cells two = with_two(), below = above.up(), other = beside.right();
        Cells three = (above & below & (beside | other)) | (beside & other & (above | below));
        Cells upright = above & two & two.down(), level = beside & two & two.left();
        return grown(three | upright | upright.up() | level | level.right());
    }
};

struct Pair {
    int axis, child;
};

struct Placement {
    int x, rot;

    // Upright placements come first, and then flat ones. Of each two, a pair of one colour needs only the first.
    static INLINE Placement numbered(int number) {
        int flipped = number % 2;
        return number < 2 * WIDTH ? Placement{number / 2, 2 * flipped}
                                  : Placement{number / 2 - WIDTH + flipped, 1 + 2 * flipped};
    }
    INLINE int child_x() const { return x + (rot == 1) - (rot == 3); }
};

struct Chain {
    int links, score;
};

struct Field {
    // The three bits of each cell's code.
    Cells low, middle, high;

    INLINE Cells occupied() const { return low | middle | high; }
    INLINE Cells coloured() const { return middle | high; }
    INLINE Cells garbage() const { return low & ~coloured(); }
    // The lowest empty cell of each column.
    INLINE Cells tops() const { return occupied() + Cells::rows(1); }
    INLINE int height(int x) const { return ones(occupied()[x]); }
    INLINE Cells holding(int code) const {
        return (code & 1 ? low : ~low) & (code & 2 ? middle : ~middle) & (code & 4 ? high : ~high);
    }
    INLINE int code_of(Cells cells) const {
        return (low & cells).any() | (middle & cells).any() << 1 | (high & cells).any() << 2;
    }
    // The coloured cells that equal the cell so many columns to the right, and so many rows up.
    INLINE Cells matching(int side, int rise) const {
        auto differs = [=](Cells plane) {
            return plane ^ (side > 0 ? plane.left() : side < 0 ? plane.right() : plane).down(rise);
        };
        return coloured() & ~(differs(low) | differs(middle) | differs(high));
    }
    INLINE Connections connections() const {
        return {matching(0, 1) & visible().down(), matching(1, 0) & visible()};
    }

    INLINE void fill(Cells cells, int code) {
        if (code & 1) low |= cells;
        if (code & 2) middle |= cells;
        if (code & 4) high |= cells;
    }
    // Above the hidden row, pieces vanish.
    INLINE void drop(int x, int code, int pieces = 1) {
        fill(Cells::in_column(x, ((1 << pieces) - 1) << height(x) & 0x1FFF), code);
    }

    // Takes out these pieces and the garbage beside them, and lets the rest fall. Returns all that went.
    INLINE Cells pop(Cells popped) {
        Cells gone = popped | (garbage() & popped.neighbours() & visible()), holes = gone;
        while (holes.any()) {
            Cells stops = holes | Cells::rows(0x8000);
            Cells less = {stops.a - 0x10001, stops.b - 0x10001, stops.c - 0x10001}, under = less & ~stops;
            low = (low & under) | (low.down() & ~under);
            middle = (middle & under) | (middle.down() & ~under);
            high = (high & under) | (high.down() & ~under);
            holes = (holes & less).down();
        }
        return gone;
    }

    INLINE Chain resolve() {
        for (Chain chain = {};; chain.links++) {
            Connections joined = connections();
            Cells popped = joined.popping();
            if (!popped.any()) return chain;
            int power = most(8 * chain.links, 32 * (chain.links - 2));
            chain.score += 10 * popped.count() * within(power + bonus(joined, popped), 1, 999);
            pop(popped);
        }
    }
    INLINE int bonus(const Connections& joined, Cells popped) const {
        if (popped.count() < 8) return popped.count() > 4 ? popped.count() - 3 : 0;
        int bonus = 0, codes = 0;
        while (popped.any()) {
            Cells group = popped.lowest();
            for (int size = 0; size < group.count(); group = joined.grown(group)) size = group.count();
            bonus += group.count() > 10 ? 10 : group.count() > 4 ? group.count() - 3 : 0;
            codes |= 1 << code_of(group);
            popped &= ~group;
        }
        return bonus + (ones(codes) > 1 ? 3 << (ones(codes) - 2) : 0);
    }

    INLINE Chain play(Pair pair, Placement to) {
        if (to.rot == 2) drop(to.x, pair.child);
        drop(to.x, pair.axis);
        if (to.rot != 2) drop(to.child_x(), pair.child);
        return resolve();
    }
};

struct Rules {
    int death_row;
    bool climbs, overflow;
    uint8_t ceilings[WIDTH];

    static INLINE Rules tsu() { return {VISIBLE, true, true, {11, 11, 11, 11, 11, 11}}; }

    // The rules of a player whose pair falls while it is steered.
    static INLINE Rules cautious(Random& random) {
        Rules rules = {VISIBLE - random.chance(0.15f) - random.chance(0.1f), false, random.chance(0.5f), {}};
        int top = 11 + random.chance(0.15f) - random.chance(0.15f), slope = most(random.below(7) - 2, 0);
        for (int x = 0; x < WIDTH; x++) {
            rules.ceilings[x] = top - (apart(x, SPAWN) * slope + random.below(4)) / 4;
        }
        return rules;
    }

    INLINE bool is_dead(const Field& field) const { return field.height(SPAWN) >= death_row; }

    // A bit for each column that a pair can get to.
    INLINE int reach(const Field& field) const {
        int low = 0, steps = 0, open = 1 << SPAWN;
        UNROLLED for (int x = 0; x < WIDTH; x++) {
            low |= (field.height(x) < VISIBLE) << x;
            steps |= (field.height(x) == VISIBLE - 1) << x;
        }
        bool is_lifted = climbs && (!(low & 5 << (SPAWN - 1)) || (outward(low) & steps));
        UNROLLED for (int x = 0; x < WIDTH; x++) open |= (field.height(x) <= (is_lifted ? VISIBLE : ceilings[x])) << x;
        return outward(open);
    }

    INLINE bool allows(const Field& field, Pair pair, Placement to) const {
        int columns = reach(field);
        bool needs_room = to.rot == 2 || (to.rot == 0 && !overflow);
        return (columns >> to.x & columns >> to.child_x() & 1) && !(needs_room && field.height(to.x) >= VISIBLE) &&
               (to.rot < 2 || pair.axis != pair.child);
    }

    // The open columns that only open columns separate from the spawn column.
    static INLINE int outward(int open) {
        int reached = open & 1 << SPAWN;
        UNROLLED for (int step = 0; step < 3; step++) reached |= open & (reached << 1 | reached >> 1);
        return reached;
    }
};
