// Solo games. A board is worth the chain that it leads to, less a discount for each pair of waiting.
#pragma once
#include "batch.h"

// An output of 0 stands for `USUAL_POINTS`, and each 1 for `OUTPUT_POINTS` more.
constexpr float USUAL_POINTS = 100'000, OUTPUT_POINTS = 20'000, LOST_POINTS = -100'000;
// Play goes on after a chain of up to this many links.
constexpr int TIDY_LINKS = 3;
// The points that each pair costs while a form is unfinished, and the points that departing from it costs.
constexpr float FORM_UNFINISHED = 1'000, FORM_BROKEN = 40'000;
constexpr int FORMS = 3, FORM_LETTERS = 4, LONGEST_GAME = 150;

enum Goal { SCORE, LENGTH, SCORE_WITH_GTR };

// The empty cells of the built-in form with this number, from 1; or -1 if the field departs from it.
INLINE int missing_cells(const Field& field, int form) {
    const Cells letters[FORMS][FORM_LETTERS] = {
        {{0x50001, 0x2, 0}, {0x20006, 0, 0}, {0, 0x30005, 0}, {}},
        {{0x80007, 0, 0}, {0x70000, 0x8, 0}, {0, 0x80007, 0}, {0, 0x70000, 0}},
        {{0x1B, 0, 0}, {0xB0004, 0, 0}, {0x40000, 0x3, 0}, {}},
    };
    int missing = 0;
    for (int letter = 0; letter < FORM_LETTERS; letter++) {
        Cells cells = letters[form - 1][letter], filled = cells & field.occupied(), own = field.holding(field.code_of(filled));
        missing += (cells & ~filled).count();
        if ((filled & ~own).any()) return -1;
        for (int other = 0; other < letter; other++) {
            Cells theirs = letters[form - 1][other];
            if (filled.any() && (theirs & cells.neighbours()).any() && (theirs & own).any()) return -1;
        }
    }
    return missing;
}

struct Child {
    Field field;
    // 0 for none.
    int form;
    Chain chain;
    // If the game ends here, this is its worth. Otherwise it is added to the network's estimate.
    float points;
    bool goes_on;
};

struct Game {
    Random random, queue;
    Rules rules;
    bool favours_length, had_form;
    // The pairs on the siblings.
    int turn;
    Child siblings[SIBLINGS];
    // The best way to end the game in place of going on to a sibling.
    Child ending;
};

INLINE void start_game(const Batch& batch, int index) {
    Game& game = batch.game[index];
    Random& random = game.random;
    game.queue = random.split();
    game.rules = batch.explores && random.chance(0.25f) ? Rules::cautious(random) : Rules::tsu();
    game.favours_length = batch.explores ? random.chance(0.2f) : batch.goal == LENGTH;
    // GTR is the form that players ask for most.
    int form = batch.explores ? random.chance(0.18f) * most(random.below(6) - 2, 1) : batch.goal == SCORE_WITH_GTR;
    Field field = {};
    // People leave boards that the network would never build.
    for (int pieces = batch.explores && !form && random.chance(0.1f) ? random.below(90) : 0; pieces > 0; pieces--) {
        int x = random.below(WIDTH);
        if (field.height(x) < 9) field.drop(x, FIRST_COLOUR + random.below(COLOURS));
        field.resolve();
    }
    game.turn = 0;
    game.had_form = form;
    game.ending = {{}, 0, {}, NO_MOVE, false};
    for (Child& sibling : game.siblings) sibling = game.ending;
    game.siblings[0] = {field, form, {}, 0, true};
}

INLINE Description describe(const Child& child, const Rules& rules, bool favours_length) {
    Description description = {};
    Describer describer(child.field, rules);
    Writer out = {description.numbers};
    describer.numbers(out);
    out.flag(favours_length);
    UNROLLED for (int form = 1; form <= FORMS; form++) out.flag(child.form == form);
    int missing = child.form ? missing_cells(child.field, child.form) : 0;
    out.flag(missing > 0);
    out.put(8 * missing);
    describer.all_colours(description);
    return description;
}

// The score of that many plain fours, and a tenth more.
INLINE float points_for_length(int links) {
    int power = 1;
    for (int link = 1; link < links; link++) power += most(8 * link, 32 * (link - 2));
    return 44.0f * float(power);
}

INLINE void make_child(const Batch& batch, int slot) {
    const Game& game = batch.game[slot / CHILDREN];
    Child child = game.siblings[slot / PLACEMENTS % SIBLINGS];
    Rules rules = game.rules;
    Pair pair = dealt(game.queue, game.turn);
    Placement to = Placement::numbered(slot % PLACEMENTS);
    if (child.goes_on && rules.allows(child.field, pair, to)) {
        child.chain = child.field.play(pair, to);
        child.goes_on = child.chain.links <= TIDY_LINKS && !rules.is_dead(child.field);
        if (child.goes_on) {
            int missing = child.form ? missing_cells(child.field, child.form) : 0;
            child.points = missing < 0 ? -FORM_BROKEN : missing > 0 ? -FORM_UNFINISHED : 0;
            if (missing < 0) child.form = 0;
        } else {
            float fired = game.favours_length ? points_for_length(child.chain.links) : float(child.chain.score);
            child.points = rules.is_dead(child.field) ? LOST_POINTS : fired;
        }
    } else {
        child = {{}, 0, {}, NO_MOVE, false};
    }
    batch.children[slot] = child;
    if (child.goes_on) batch.described[slot] = describe(child, rules, game.favours_length);
}

INLINE float worth(const Batch& batch, int slot, int output) {
    const Child& child = batch.children[slot];
    return child.points + (child.goes_on ? USUAL_POINTS + OUTPUT_POINTS * batch.outputs[slot * OUTPUTS + output] : 0);
}

INLINE void back_up(const Batch& batch, int sample) {
    const Game& game = batch.game[sample / SIBLINGS];
    const Child& sibling = game.siblings[sample % SIBLINGS];
    float mean = 0;
    for (int output = 0; output < PAIRS; output++) {
        float best = LOST_POINTS;
        for (int move = 0; move < PLACEMENTS; move++) best = fmaxf(best, worth(batch, sample * PLACEMENTS + move, output));
        mean += chance_of_output(output) * best;
    }
    batch.targets[sample] = (batch.discount * mean - USUAL_POINTS) / OUTPUT_POINTS;
    batch.weights[sample] = sibling.goes_on;
    batch.samples[sample] = describe(sibling, game.rules, game.favours_length);
    batch.taught[sample / SIBLINGS] = output_for(dealt(game.queue, game.turn));
}

INLINE void finish(const Batch& batch, int index) {
    const Game& game = batch.game[index];
    float* figures = batch.figures + index * FIGURES;
    bool is_lost = game.ending.points < 0 && game.turn < LONGEST_GAME;
    Chain chain = is_lost || game.turn == LONGEST_GAME ? Chain{} : game.ending.chain;
    const int counted[] = {1, chain.score, chain.links, game.turn, chain.score >= 100'000, is_lost, game.turn > 100, game.had_form};
    // A measurement takes each game's first result, since counting more would favour short games.
    if (batch.explores || figures[0] == 0) {
        for (int figure = 0; figure < 8; figure++) figures[figure] += float(counted[figure]);
    }
    start_game(batch, index);
}

// Goes on from the best sibling, whose best children become the new siblings.
INLINE void advance_game(const Batch& batch, int index) {
    Game& game = batch.game[index];
    int chosen = -1, tried = batch.explores && game.random.chance(0.03f) ? game.random.below(SIBLINGS) : -1;
    float best = game.ending.points;
    for (int sibling = 0; sibling < SIBLINGS; sibling++) {
        float worth = game.siblings[sibling].points + USUAL_POINTS + OUTPUT_POINTS * batch.targets[index * SIBLINGS + sibling];
        if (game.siblings[sibling].goes_on && (worth > best || sibling == tried)) {
            chosen = sibling;
            best = sibling == tried ? -NO_MOVE : worth;
        }
    }
    if (chosen < 0 || game.turn == LONGEST_GAME) return finish(batch, index);
    game.had_form = game.siblings[chosen].form && missing_cells(game.siblings[chosen].field, game.siblings[chosen].form) == 0;
    int first = (index * SIBLINGS + chosen) * PLACEMENTS, output = output_for(dealt(game.queue, ++game.turn));
    float worths[PLACEMENTS];
    game.ending = {{}, 0, {}, NO_MOVE, false};
    for (int move = 0; move < PLACEMENTS; move++) {
        const Child& child = batch.children[first + move];
        worths[move] = child.goes_on ? worth(batch, first + move, output) : NO_MOVE;
        if (!child.goes_on && child.points > game.ending.points) game.ending = child;
    }
    for (int sibling = 0, taken = 0; sibling < SIBLINGS; sibling++) {
        int move = ranked(worths, taken, batch.explores && sibling ? rank_of_sibling(sibling, game.random) : 0);
        game.siblings[sibling] = move < 0 ? game.ending : batch.children[first + move];
        if (move >= 0) taken |= 1 << move;
    }
}
