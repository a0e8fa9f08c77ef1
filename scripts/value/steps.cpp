// The functions that the trainer calls. nvcc compiles them for a GPU, and any C++ compiler for the CPU.

#include "solo.h"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#define JOB __device__
using Real = __half;

template <class Job>
__global__ void __launch_bounds__(128, 3) kernel(int64_t count, Job job) {
    int64_t index = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (index < count) job(int(index));
}

template <class Job>
void for_each(int64_t count, Job job) {
    kernel<<<(count + 127) / 128, 128>>>(count, job);
}
#else
#define JOB
using Real = float;

template <class Job>
void for_each(int64_t count, Job job) {
#pragma omp parallel for
    for (int index = 0; index < count; index++) job(index);
}
#endif

// Each colour's inputs are its words' bits, and then this many of the numbers.
constexpr int CONTEXT = 64;

struct alignas(16) Eight {
    Real values[8];
};

extern "C" {

// In bytes: a game, a child and a description.
void sizes(int64_t* bytes) {
    bytes[0] = sizeof(Game);
    bytes[1] = sizeof(Child);
    bytes[2] = sizeof(Description);
}

void start(const Batch* given, uint64_t seed) {
    Batch batch = *given;
    for_each(batch.games, [=] JOB(int index) {
        batch.game[index].random = Random{seed << 32 | index}.split();
        start_game(batch, index);
    });
}

// Makes and describes the children.
void expand(const Batch* given) {
    Batch batch = *given;
    for_each(batch.games * CHILDREN, [=] JOB(int slot) { make_child(batch, slot); });
}

// Takes the children's outputs, writes the samples, and plays one more pair in each game.
void advance(const Batch* given) {
    Batch batch = *given;
    for_each(batch.games * SIBLINGS, [=] JOB(int sample) { back_up(batch, sample); });
    for_each(batch.games, [=] JOB(int index) { advance_game(batch, index); });
}

// Turns descriptions into the network's inputs. A number's input is the number times its scale, less 1.
void spread(const Description* described, int64_t count, const float* scales, Eight* numbers, Eight* colours) {
    constexpr int OF_NUMBERS = NUMBERS / 8, OF_COLOUR = 2 * WORDS + CONTEXT / 8;
    auto scaled = [=] JOB(int board, int part) {
        Eight eight;
        uint64_t bytes = reinterpret_cast<const uint64_t*>(described[board].numbers)[part];
        UNROLLED for (int at = 0; at < 8; at++) eight.values[at] = Real(float(bytes >> 8 * at & 255) * scales[8 * part + at] - 1);
        return eight;
    };
    for_each(count * OF_NUMBERS, [=] JOB(int index) { numbers[index] = scaled(index / OF_NUMBERS, index % OF_NUMBERS); });
    for_each(count * COLOURS * OF_COLOUR, [=] JOB(int index) {
        int board = index / (COLOURS * OF_COLOUR), part = index % OF_COLOUR;
        Eight eight;
        if (part < 2 * WORDS) {
            int bits = described[board].words[index / OF_COLOUR % COLOURS][part / 2] >> part % 2 * 8;
            UNROLLED for (int at = 0; at < 8; at++) eight.values[at] = Real(float(bits >> at & 1));
        } else {
            eight = scaled(board, part - 2 * WORDS);
        }
        colours[index] = eight;
    });
}
}
