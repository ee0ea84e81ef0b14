/* Times pto's kernels on a GPU, beside cuBLAS and a device-to-device copy. `tools/dev bench gpu`
 * runs this, as does:
 *
 *   nvcc -O2 -arch=native -Iinclude bench/cuda.cu -lcublas && ./a.out
 */
#include "../examples/gpu/attention_kernel.h"
#include "../examples/gpu/gemm_kernel.h"
#include "../examples/gpu/softmax_kernel.h"

#include <cublas_v2.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

enum { M = 16384, N = 8192, WORKERS = 256, ROUNDS = 31 };
enum { SIDE = 64, STRIP_ROWS = 16, STRIP_COLS = 256, STRIPS_PER_GROUP = 4 };
enum { GEMM_SIZE = 4096, HEADS = 32, LENGTH = 4096 };

__global__ void broadcast(float *y, const float *row, int64_t m, int64_t n)
{
    PTO_SHARED PTO_TILE_DYN(f32, STRIP_ROWS, STRIP_COLS) t;
    const pto_layout matrix = pto_dense(m, n), vector = pto_dense(n);
    const int64_t j = int64_t{STRIP_COLS} * blockIdx.x;
    const int64_t top = int64_t{STRIP_ROWS} * STRIPS_PER_GROUP * blockIdx.y;
    pto_tload(&t, row, &vector, j);
    pto_tcolexpand(&t, &t, STRIP_ROWS);
    for (int k = 0; k < STRIPS_PER_GROUP; k++)
        pto_tstore(y, &matrix, &t, top + k * STRIP_ROWS, j);
}

__global__ void transpose(float *y, const float *x, int64_t m, int64_t n)
{
    PTO_SHARED PTO_TILE_DYN(f32, SIDE, SIDE) t, turned;
    const pto_layout from = pto_dense(m, n), to = pto_dense(n, m);
    const int64_t i = int64_t{SIDE} * blockIdx.y, j = int64_t{SIDE} * blockIdx.x;
    pto_tload(&t, x, &from, i, j);
    pto_ttrans(&turned, &t);
    pto_tstore(y, &to, &turned, j, i);
}

namespace
{

constexpr size_t count = size_t{M} * N, bytes = count * sizeof(float);

void check(int error, int line)
{
    if (error != 0) {
        std::printf("%s:%d: error %d\n", __FILE__, line, error);
        std::exit(1);
    }
}
#define CHECK(call) check(call, __LINE__)

double wide(float value)
{
    return value;
}

double wide(pto_f16 value)
{
    return pto_f16_to_f32(value);
}

struct Contender {
    const char *name;
    double work; /* bytes read and written, or floating-point operations */
    std::function<void()> run;
    std::function<bool()> is_right; /* after a run */
    std::vector<float> milliseconds = {};

    /* Billions a second. */
    double rate()
    {
        std::sort(milliseconds.begin(), milliseconds.end());
        return work / milliseconds[milliseconds.size() / 2] / 1e6;
    }
};

cublasHandle_t cublas;
const float one = 1, zero = 0;

/* Every contender writes here. */
float *y;

template <class T> T *upload(const std::vector<T> &host)
{
    T *copy = nullptr;
    CHECK(cudaMalloc(&copy, host.size() * sizeof(T)));
    CHECK(cudaMemcpy(copy, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
    return copy;
}

/* Whether every `step`th of the first elements of y is within `error` of what it should be. */
template <class T, class Expected>
bool matches(size_t elements, size_t step, double error, Expected expected)
{
    std::vector<T> output(elements);
    CHECK(cudaMemcpy(output.data(), y, elements * sizeof(T), cudaMemcpyDeviceToHost));
    for (size_t k = 0; k < elements; k += step)
        if (!(std::fabs(wide(output[k]) - expected(k)) <= error))
            return false;
    return true;
}

void time_in_turns(std::vector<Contender> &contenders)
{
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    for (int round = 0; round < ROUNDS; round++)
        for (Contender &c : contenders) {
            c.run(); /* keeps the device busy while the timed run is launched */
            CHECK(cudaEventRecord(start));
            c.run();
            CHECK(cudaEventRecord(stop));
            CHECK(cudaEventSynchronize(stop));
            CHECK(cudaEventElapsedTime(&c.milliseconds.emplace_back(), start, stop));
        }
}

void measure(std::vector<Contender> &contenders, const char *unit)
{
    for (const Contender &c : contenders) {
        CHECK(cudaMemset(y, 0xff, bytes));
        c.run();
        CHECK(cudaGetLastError());
        if (!c.is_right()) {
            std::printf("WRONG OUTPUT: %s\n", c.name);
            std::exit(1);
        }
    }
    time_in_turns(contenders);
    for (Contender &c : contenders)
        std::printf("  %-16s %8.0f %s\n", c.name, c.rate(), unit);
}

void compare(Contender &subject, Contender &reference, double floor)
{
    const double ratio = subject.rate() / reference.rate();
    std::printf("%s over %s: %.2fx [target %.2f: %s]\n", subject.name, reference.name, ratio, floor,
                ratio >= floor ? "met" : "SHORT");
}

void time_data_movement()
{
    std::vector<float> input(count);
    for (size_t k = 0; k < count; k++)
        input[k] = static_cast<float>(k % 16777213 * 40503 % 16777213) / 4194304;
    const float *x = upload(input);
    const auto moved = [&](size_t (*source_of)(size_t)) {
        return [&input, source_of] {
            return matches<float>(count, 1, 0, [&](size_t k) { return input[source_of(k)]; });
        };
    };
    const auto mirrored = moved([](size_t k) { return k % M * N + k / M; });
    const auto share = [&](size_t k) {
        double sum = 0;
        for (size_t j = 0; j < SOFTMAX_WIDEST; j++)
            sum += std::exp(input[k - k % SOFTMAX_WIDEST + j]);
        return std::exp(input[k]) / sum;
    };

    const dim3 strips(N / STRIP_COLS, M / STRIP_ROWS / STRIPS_PER_GROUP),
        squares(N / SIDE, M / SIDE);
    const unsigned rows = count / SOFTMAX_WIDEST;
    std::vector<Contender> all = {
        {"device copy", 2.0 * bytes,
         [=] { CHECK(cudaMemcpyAsync(y, x, bytes, cudaMemcpyDeviceToDevice)); },
         moved([](size_t k) { return k; })},
        {"pto broadcast", 1.0 * bytes, [=] { broadcast<<<strips, WORKERS>>>(y, x, M, N); },
         moved([](size_t k) { return k % N; })},
        {"pto transpose", 2.0 * bytes, [=] { transpose<<<squares, WORKERS>>>(y, x, M, N); },
         mirrored},
        {"pto softmax", 2.0 * bytes,
         [=] { softmax<<<rows / SOFTMAX_ROWS, SOFTMAX_WORKERS>>>(y, x, rows, SOFTMAX_WIDEST); },
         [&] { return matches<float>(count, 10007, 1e-8, share); }},
        {"cublasSgeam", 2.0 * bytes,
         [=] {
             CHECK(cublasSgeam(cublas, CUBLAS_OP_T, CUBLAS_OP_N, M, N, &one, x, N, &zero, y, M, y,
                               M));
         },
         mirrored},
    };
    std::printf("f32, %d x %d elements\n", M, N);
    measure(all, "GB/s");
    for (size_t k = 1; k <= 3; k++)
        compare(all[k], all[0], 0.9);
    compare(all[2], all[4], 1);
}

std::vector<pto_f16> random_halves(size_t elements)
{
    std::vector<pto_f16> halves(elements);
    for (pto_f16 &half : halves)
        half = pto_f16_from_f32(static_cast<float>(std::rand() % 2001 - 1000) / 1000);
    return halves;
}

void time_gemm()
{
    constexpr size_t n = GEMM_SIZE;
    const std::vector<pto_f16> left = random_halves(n * n), right = random_halves(n * n);
    const pto_f16 *a = upload(left), *b = upload(right);
    const auto is_right = [&] {
        return matches<float>(n * n, 10007, 0.01, [&](size_t at) {
            double sum = 0;
            for (size_t k = 0; k < n; k++)
                sum += wide(left[at / n * n + k]) * wide(right[k * n + at % n]);
            return sum;
        });
    };
    const unsigned blocks = n / GEMM_SIDE * (n / GEMM_SIDE);
    CHECK(cudaFuncSetAttribute(gemm, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               sizeof(gemm_tiles)));
    std::vector<Contender> all = {
        {"pto gemm", 2.0 * n * n * n,
         [=] { gemm<<<blocks, GEMM_WORKERS, sizeof(gemm_tiles)>>>(y, a, b, n, n, n); }, is_right},
        {"cublasGemmEx", 2.0 * n * n * n,
         [=] {
             CHECK(cublasGemmEx(cublas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, CUDA_R_16F, n,
                                a, CUDA_R_16F, n, &zero, y, CUDA_R_32F, n, CUBLAS_COMPUTE_32F,
                                CUBLAS_GEMM_DEFAULT));
         },
         is_right},
    };
    std::printf("f16 into f32, %d cubed\n", GEMM_SIZE);
    measure(all, "GFLOP/s");
    compare(all[0], all[1], 0.55);
}

/* The queries are the keys and the values too. Only the products below the diagonal count. */
void time_attention()
{
    constexpr size_t head = size_t{LENGTH} * HEAD_WIDTH;
    const std::vector<pto_f16> input = random_halves(HEADS * head);
    const pto_f16 *x = upload(input);
    const auto expected = [&](size_t at) {
        double sum = 0, total = 0;
        for (size_t key = at - at % head; key <= at; key += HEAD_WIDTH) {
            double score = 0;
            for (size_t d = 0; d < HEAD_WIDTH; d++)
                score += wide(input[at - at % HEAD_WIDTH + d]) * wide(input[key + d]);
            total += std::exp(score / 8);
            sum += std::exp(score / 8) * wide(input[key + at % HEAD_WIDTH]);
        }
        return sum / total;
    };
    pto_f16 *out = reinterpret_cast<pto_f16 *>(y);
    std::vector<Contender> all = {
        {"pto attention", 2.0 * HEADS * LENGTH * head,
         [=] {
             attention<<<HEADS * LENGTH / BLOCK, ATTENTION_WORKERS>>>(out, x, x, x, HEADS, LENGTH);
         },
         [&] { return matches<pto_f16>(HEADS * head, 100003, 2e-3, expected); }}};
    std::printf("causal, %d heads of %d x %d\n", HEADS, LENGTH, HEAD_WIDTH);
    measure(all, "GFLOP/s");
}

} // namespace

int main()
{
    cudaDeviceProp device;
    if (cudaGetDeviceProperties(&device, 0) != cudaSuccess) {
        std::puts("skipped: there is no CUDA device");
        return 77;
    }
    std::printf("On %s\n", device.name);
    CHECK(cublasCreate(&cublas));
    CHECK(cudaMalloc(&y, bytes));
    time_data_movement();
    time_gemm();
    time_attention();
    return 0;
}
