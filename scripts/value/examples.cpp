// Prints fields, and how the trainer describes them, as tests/fixtures/value-descriptions.jsonl holds them:
//
//     c++ -std=c++17 scripts/value/examples.cpp -o examples && ./examples

#include <cstdio>

#include "solo.h"

namespace {

constexpr int WITHOUT_FORM = 60, EXAMPLES = WITHOUT_FORM + 4 * FORMS;

// The best of a few moves for each pair, by the chain that then lies ready. So the fields hold long chains.
Field built(const Rules& rules, int pairs, Random& random) {
    Field field = {};
    Random queue = random.split();
    for (int turn = 0; turn < pairs; turn++) {
        Field best = field;
        for (int attempt = 0, longest = -1; attempt < PLACEMENTS; attempt++) {
            Field after = field;
            Placement to = Placement::numbered(random.below(PLACEMENTS));
            if (!rules.allows(field, dealt(queue, turn), to)) continue;
            if (after.play(dealt(queue, turn), to).links > 0 || rules.is_dead(after)) continue;
            int links = Describer(after, rules).triggers.best.links;
            if (links > longest) best = after;
            longest = most(longest, links);
        }
        field = best;
    }
    return field;
}

const char* truth(bool holds) { return holds ? "true" : "false"; }

}  // namespace

int main() {
    Random random = {1};
    for (int example = 0; example < EXAMPLES; example++) {
        Rules rules = example % 2 ? Rules::cautious(random) : Rules::tsu();
        int extra = example - WITHOUT_FORM, form = extra < 0 ? 0 : 1 + extra % FORMS;
        int pairs = form ? 1 + 3 * (extra / FORMS) : example < 20 ? example / 4 : example - 15;
        Child child = {built(rules, pairs, random), form, {}, 0, true};
        while (form && missing_cells(child.field, form) < 0) child.field = built(rules, pairs, random);
        bool favours_length = random.chance(0.5f);
        printf(R"({"board":")");
        for (int y = VISIBLE; y >= 0; y--) {
            for (int x = 0; x < WIDTH; x++) putchar(".#RGBY"[child.field.code_of(Cells::in_column(x, 1 << y))]);
            putchar(y ? '/' : '"');
        }
        printf(R"(,"rules":{"spawn":%d,"death_row":%d,"hidden_pops":false,"overflow":%s,"climbs":%s,"ceilings":[)", SPAWN,
               rules.death_row, truth(rules.overflow), truth(rules.climbs));
        for (int x = 0; x < WIDTH; x++) printf("%s%d", x ? "," : "", rules.ceilings[x]);
        printf(R"(]},"favours_length":%s,"form":%d,"description":")", truth(favours_length), form);
        Description description = describe(child, rules, favours_length);
        for (int number : description.numbers) printf("%02x", number);
        for (const auto& words : description.words) {
            for (int word : words) printf("%04x", word);
        }
        puts(R"("})");
    }
}
