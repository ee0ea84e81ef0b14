/* The graph is a series of phases with all ranks synchronised between them. In one phase each rank
 * writes the next one's inbox, or they read inboxes, or each updates its own. So there is no race
 * if the effects run as they are listed, and running all ranks in step gives the values. The other
 * ops are listed anywhere. */
#include "random_exchange.h"

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#define EACH_ELEMENT(r, c)                                                                         \
    for (int r = 0; r < RANKS; r++)                                                                \
        for (int c = 0; c < WIDTH; c++)

enum { PHASES = 7, MAX_LINES = 400 };

typedef struct {
    int id;
    rank_rows value;
} tensor;

static struct {
    uint64_t state;
    char lines[MAX_LINES][200];
    bool is_pure[MAX_LINES];
    int line_count, tensors;
    int inbox; /* the tensor that is its newest value */
    rank_rows memory[INBOX_ROWS];
    tensor hash; /* of all that has been read */
} g;

static int below(int limit)
{
    g.state = g.state * 6364136223846793005U + 1442695040888963407U;
    return (int)((g.state >> 33) % (uint64_t)limit);
}

/* Returns the number in the name of the op's result. */
__attribute__((format(printf, 2, 3))) static int list_op(bool is_pure, const char *format, ...)
{
    char keys[160];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(keys, sizeof keys, format, arguments);
    va_end(arguments);
    (void)snprintf(g.lines[g.line_count], sizeof *g.lines, "  - {op: %s, out: t%d}\n", keys,
                   g.tensors);
    g.is_pure[g.line_count++] = is_pure;
    return g.tensors++;
}

static int view_of_row(bool is_pure, int inbox, int row)
{
    return list_op(is_pure, "view, in: t%d, offset: [%d, 0], shape: [1, %d]", inbox, row, WIDTH);
}

static void mix_in(int id, const rank_rows *value)
{
    const int tripled = list_op(true, "mul, in: [t%d, 3]", g.hash.id);
    g.hash.id = list_op(true, "add, in: [t%d, t%d]", tripled, id);
    EACH_ELEMENT(r, c)
    g.hash.value.at[r][c] = 3 * g.hash.value.at[r][c] + value->at[r][c];
}

static void synchronise(void)
{
    if (below(2)) {
        list_op(false, "shmem_barrier");
        return;
    }
    /* One rank can be a round ahead, so each round waits for the others twice. */
    for (int k = 0; k < 2; k++) {
        list_op(false, "shmem_signal, in: flags, offset: [%d], rank: all, mode: add, value: 1", k);
        list_op(false, "shmem_wait_consume, in: flags, offset: [%d], value: ranks", k);
    }
}

static void write_next_inbox(void)
{
    const int row = below(INBOX_ROWS), kind = below(3), adds = kind && below(2),
              number = below(100);
    if (kind == 0)
        list_op(false,
                "shmem_set, in: t1, rank: (rank + 1) %% ranks, offset: [%d, 0], shape: [1, %d], "
                "value: %d",
                row, WIDTH, number);
    else
        list_op(false,
                "shmem_%s, in: [t1, t%d], rank: (rank + 1) %% ranks, offset: [%d, 0], mode: %s",
                kind == 1 ? "put" : "store", g.hash.id, row, adds ? "add" : "set");
    EACH_ELEMENT(r, c)
    {
        uint32_t *target = &g.memory[row].at[(r + 1) % RANKS][c];
        *target = kind == 0 ? (uint32_t)number : g.hash.value.at[r][c] + (adds ? *target : 0);
    }
}

static void read_own(int inbox, int row, rank_rows value)
{
    const int kind = below(4), view = view_of_row(true, inbox, row);
    if (kind == 0) {
        const int id = list_op(false, "add, in: [t0, {value: \"t%d[%d, 1] %% 1000\"}]", inbox, row);
        const rank_rows read = value;
        EACH_ELEMENT(r, c)
        value.at[r][c] = (uint32_t)(10 * r + c + 1) + read.at[r][1] % 1000;
        mix_in(id, &value);
    } else if (kind == 1) { /* which lowers to no arithmetic */
        mix_in(list_op(false, "reduce_sum, in: t%d, axis: 0", view), &value);
    } else {
        mix_in(list_op(false, "%s, in: t%d", kind == 2 ? "copy" : "abs", view), &value);
    }
}

static void read_any_inbox(void)
{
    const int row = below(INBOX_ROWS);
    rank_rows value;
    if (below(2)) {
        read_own(below(2) ? g.inbox : 1, row, g.memory[row]);
        return;
    }
    EACH_ELEMENT(r, c)
    value.at[r][c] = g.memory[row].at[(r + 2) % RANKS][c];
    mix_in(list_op(false,
                   "shmem_%s, in: t1, rank: (rank + 2) %% ranks, offset: [%d, 0], shape: [1, %d]",
                   below(2) ? "get" : "load", row, WIDTH),
           &value);
}

/* The old value stays readable until the next wait. */
static void update_own_inbox(void)
{
    const int row = below(INBOX_ROWS), old_inbox = g.inbox;
    const rank_rows old = g.memory[row];
    g.inbox =
        list_op(false, "atomic_rmw, in: [t%d, t%d], offset: [%d, 0]", old_inbox, g.hash.id, row);
    EACH_ELEMENT(r, c)
    g.memory[row].at[r][c] += g.hash.value.at[r][c];
    if (below(2))
        read_own(old_inbox, row, old);
    if (below(2))
        read_own(g.inbox, row, g.memory[row]);
}

/* Prints the effects in their order, with each other op at a random place among them. */
static void print_ops(FILE *text)
{
    int places[MAX_LINES] = {0};
    for (int k = 0; k < g.line_count; k++)
        places[k] = g.is_pure[k] ? below(g.line_count) : k;
    for (int place = 0; place < g.line_count; place++)
        for (int k = 0; k < g.line_count; k++)
            if (places[k] == place)
                (void)fputs(g.lines[k], text);
}

outcome random_exchange(int seed, FILE *text)
{
    static void (*const phases[])(void) = {write_next_inbox, read_any_inbox, update_own_inbox};
    outcome e;
    int views[2] = {0};
    memset(&g, 0, sizeof g);
    g.state = (uint64_t)seed * 0x9e3779b97f4a7c15U;
    g.inbox = 1;
    g.tensors = 2;
    EACH_ELEMENT(r, c)
    e.x.at[r][c] = g.hash.value.at[r][c] = (uint32_t)(10 * r + c + 1);
    for (int phase = 0; phase < PHASES; phase++) {
        const int kind = phase % 2 ? 1 : 2 * (below(3) == 0), row = below(INBOX_ROWS);
        for (int count = 1 + below(2); count > 0; count--)
            phases[kind]();
        if (phase == 1 || phase == 3) { /* an output that is only a view */
            views[phase / 2] = view_of_row(false, g.inbox, row);
            e.outputs[1 + phase / 2] = g.memory[row];
        }
        synchronise();
    }
    e.outputs[0] = g.hash.value;
    memcpy(e.inbox, g.memory, sizeof e.inbox);
    (void)fprintf(text,
                  "name: exchange%d\ninputs:\n  - {name: t0, dtype: u32, shape: [1, %d]}\n"
                  "  - {name: t1, dtype: u32, shape: [%d, %d], symmetric: true, inout: true}\n"
                  "  - {name: flags, dtype: signal, shape: [2]}\noutputs: [t%d, t%d, t%d]\nops:\n",
                  seed, WIDTH, INBOX_ROWS, WIDTH, g.hash.id, views[0], views[1]);
    print_ops(text);
    return e;
}
